# SPDX-License-Identifier: GPL-2.0
"""What explain makes of each program's own words."""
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

    def test_words_alone_are_no_failure(self):
        for log in NO_FAILURES:
            with self.subTest(log):
                self.assertEqual(self.text("explain", feed=log), "No RDMA error was found.\n")
