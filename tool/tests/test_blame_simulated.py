# SPDX-License-Identifier: GPL-2.0
"""Scores "blame" on simulated incidents."""
import random
import shutil

from harness import SEED, ToolTest
from simulated_fleet import FAULTS, FORMS, Job

INCIDENTS = 500


class Simulated(ToolTest):
    def blame(self, job, form):
        folder = job.write(self.folder / "input", form)
        answer = self.json("blame", folder)
        shutil.rmtree(folder)
        return answer

    def test_the_first_suspect_is_right_and_no_innocent_host_is_certain(self):
        wrong, unjust = [], []
        for number in range(INCIDENTS):
            job = Job(random.Random(f"{SEED} {number}"), FAULTS[number % len(FAULTS)])
            form = FORMS[number % len(FORMS)]
            answer = self.blame(job, form)
            story = f"{number}, {form}: {job}: {answer['summary']}"
            wrong += [story] * (not job.is_right(answer["suspects"]))
            unjust += [story] * job.is_unjust(answer["suspects"])
        print(f"# right in {INCIDENTS - len(wrong)} of {INCIDENTS} simulated incidents")
        self.assertEqual(unjust, [])
        self.assertLessEqual(len(wrong), INCIDENTS // 20, "\n".join(wrong))

    def test_a_cancelled_job_is_blamed_on_nobody(self):
        for number in range(40):
            job = Job(random.Random(f"{SEED} {number}"), "cancelled", launcher=True, noise=0)
            self.assertEqual(self.blame(job, FORMS[number % len(FORMS)])["suspects"], [], job)
