# SPDX-License-Identifier: GPL-2.0
"""What explain makes of each program's own words."""
import json
import re
from pathlib import Path

from harness import ToolTest
from program_lines import NO_FAILURES, PROGRAM_LINES


class Programs(ToolTest):
    def answer(self, log):
        answer = self.text("explain", feed=log)
        self.assertLessEqual(answer.count("\n"), 40, answer)
        return " ".join(answer.split())

    def test_every_program(self):
        for log, facts in PROGRAM_LINES:
            with self.subTest(log):
                answer = self.answer(log)
                self.assertNotIn("No RDMA error", answer)
                for fact in facts:
                    if fact.startswith("!"):
                        self.assertNotRegex(answer, fact[1:])
                    else:
                        self.assertRegex(answer, fact)

    def test_logs_that_are_easy_to_misread(self):
        for case in json.loads(Path(__file__).with_name("hard_logs.json").read_text())["inputs"]:
            with self.subTest(case["id"], kind=case["kind"]):
                answer = self.answer(case["log"])
                for fact in case["must_say"]:
                    self.assertRegex(answer, re.compile(fact, re.I), case["facts"])
                for mistake in case["must_not_say"]:
                    self.assertNotRegex(answer, re.compile(mistake, re.I), case["facts"])

    def test_words_alone_are_no_failure(self):
        for log in NO_FAILURES:
            with self.subTest(log):
                self.assertEqual(self.text("explain", feed=log), "No RDMA error was found.\n")
