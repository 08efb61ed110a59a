# SPDX-License-Identifier: GPL-2.0
import os
import pty
import re
import subprocess

from harness import ENVIRONMENT, ROOT, TOOL, ToolTest, record


class CommandLine(ToolTest):
    def test_every_command_is_documented(self):
        commands = re.findall(r"^  ([a-z]+) ", self.text("--help"), re.M)
        self.assertEqual(len(commands), 15)
        manual = (ROOT / "docs/rdma-qperr.8").read_text()
        offered = subprocess.check_output(
            ["bash", "-c", "source packaging/completion.bash; COMP_WORDS=(x ''); COMP_CWORD=1; "
             "_rdma_qperr; echo ${COMPREPLY[*]}"], cwd=ROOT, text=True).split()
        for command in commands:
            self.assertRegex(self.text(command, "--help"), f"Examples:\n.*rdma-qperr.* {command}")
            self.assertRegex(manual, f'.TP\n.B[RI]? "?{command}\\b')
            self.assertIn(command, offered)

    def test_version(self):
        self.assertEqual(self.text("-V"), "rdma-qperr " + (ROOT / "VERSION").read_text())

    def test_bad_usage_is_status_2(self):
        for words, message in [("", "Usage"), ("fly", "no command 'fly'"), ("list --fast",
                                                                            "--fast"),
                               ("list owner", "no filter"), ("show", "usage"), ("show x/y",
                                                                                "neither"),
                               ("list --redact", "takes no --redact"), ("list since soon", "soon"),
                               ("dump", "-o FILE"), ("list --from", "needs a value")]:
            self.assertRefuses(message, *words.split(), status=2)

    def test_colour_only_on_a_terminal(self):
        dump = self.dump(record())
        for extra, coloured in (({}, True), ({"NO_COLOR": "1"}, False)):
            ours, theirs = pty.openpty()
            subprocess.run([TOOL, "list", "--from", dump], stdout=theirs, check=True,
                           env={**ENVIRONMENT, **extra})
            self.assertEqual(b"\033[" in os.read(ours, 4096), coloured)
            os.close(ours)
            os.close(theirs)

    def settings_complaints(self, content):
        done = self.run_tool("doctor", "--config", self.file(content), statuses=(0, 1))
        return done.stderr.decode(), done.stdout.decode()

    def test_settings_as_people_save_them(self):
        text = f'# ours\r\n\tDirectory\xa0= "{self.folder}"  # here\r\nmax_size=1.5 GiB\nquiet=2 m'
        for content in (text, "\ufeff" + text, text.encode("utf-16")):
            complaints, answer = self.settings_complaints(content)
            self.assertEqual(complaints, "")
            self.assertIn(f"{self.folder} has", answer)

    def test_mistakes_in_settings_are_named(self):
        complaints, _ = self.settings_complaints("max_dumps = 0\ndirectory = here\nquite = 5\n")
        self.assertRegex(complaints, ":1: max_dumps must.*\n.*:2: .*absolute.*\n.*:3: 'quite'")
