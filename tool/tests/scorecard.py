#!/usr/bin/python3 -B
# SPDX-License-Identifier: GPL-2.0
"""usage: scorecard.py FOLDER [--save]
Scores the faults that selftests/scorecard/ left in FOLDER. With --save, their evidence becomes
the sample that the tool's tests replay."""
import io
import json
import re
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from harness import ENVIRONMENT, TOOL, pack

SAMPLE = Path(__file__).parent / "samples/scorecard.tar.xz"
MEMBERS = ("manifest", "failures", "stalls", "crashes", "others", "events")
# The least share whose first answer is right, from one host and from both ends.
FIRST_IS_RIGHT = (0.80, 0.95)
WRONG_LIKELY = 0.03


def members_of(dump, side):
    """Both sides ran in one guest, so each is made a host of its own."""
    with tarfile.open(dump) as archive:
        found = {name:
                 archive.extractfile("rdma-qperr/" + name).read().decode() for name in MEMBERS}
    found["manifest"] = "".join(re.findall(r"(?m)^(?:dump_format|taken_at): .*\n",
                                           found["manifest"]))
    found["manifest"] += f"host: {side}\nload_id: {side}\n"
    device = "_a|mlx5_0" if side == "a" else "_b|mlx5_1"
    found["events"] = "".join(re.findall(rf"(?m)^(\S+ \S+ \w*?(?:{device}) .*\n)", found["events"]))
    return found


def read_folder(folder):
    return {fault.name: {"truth": (fault / "truth").read_text(),
                         **{side: members_of(fault / f"{side}.tar.gz", side) for side in "ab"}}
            for fault in sorted(path.parent for path in Path(folder).glob("*/b.tar.gz"))}


def read_sample():
    with tarfile.open(SAMPLE) as archive:
        return json.load(archive.extractfile("faults.json"))


def save_sample(faults):
    content = json.dumps(faults, indent=0).encode()
    with tarfile.open(SAMPLE, "w:xz") as archive:
        info = tarfile.TarInfo("faults.json")
        info.size = len(content)
        archive.addfile(info, io.BytesIO(content))


def incident_of(*sides):
    """Side A's first incident that is not the noise."""
    with tempfile.TemporaryDirectory() as folder:
        for number, side in enumerate(sides):
            (Path(folder) / f"{number}.tar.gz").write_bytes(pack(side))
        answer = subprocess.run([TOOL, "-j", "incidents", folder], env=ENVIRONMENT, check=True,
                                capture_output=True).stdout
    return next((each for each in json.loads(answer)
                 if "a" in each["hosts"] and each["owners"] != ["noise"]), None)


def answer_of(incident):
    """Its confidence, and its causes, best first."""
    if not incident:
        return "open", []
    candidates = [each["verdict"] for each in incident["diagnosis"].get("candidates", [])]
    return incident["confidence"], candidates or [incident["verdict"]]


def judge(faults):
    """A row for each fault: its name, and the truth and the answer from one host and from both."""
    rows = []
    for fault in faults.values():
        name, truth = fault["truth"].splitlines()[:2]
        own, *root = truth.split("/")
        answers = answer_of(incident_of(fault["a"])), answer_of(incident_of(fault["a"], fault["b"]))
        # With both ends, the cause at the peer is as true as being its victim.
        truths = own, root[0] if root and root[0] in answers[1][1] else own
        rows.append((name, [(truth, *answer) for truth, answer in zip(truths, answers)]))
    return rows


def score(rows, stage):
    """The faults of each outcome."""
    outcomes = {"first": [], "missing": [], "certain": [], "likely": []}
    for name, stages in rows:
        truth, confidence, causes = stages[stage]
        if causes[:1] == [truth]:
            outcomes["first"].append(name)
        elif confidence != "open":
            outcomes[confidence].append(name)
        if truth not in causes:
            outcomes["missing"].append(name)
    return outcomes


def shortfalls(rows):
    found = []
    for stage, title in enumerate(("one host", "both ends")):
        outcomes = score(rows, stage)
        if len(outcomes["first"]) < FIRST_IS_RIGHT[stage] * len(rows):
            found.append(f"{title}: only {len(outcomes['first'])} of {len(rows)} come first")
        if len(outcomes["likely"]) > WRONG_LIKELY * len(rows):
            found.append(f"{title}: wrongly likely: {outcomes['likely']}")
        found += [f"{title}: wrongly certain: {name}" for name in outcomes["certain"]]
        found += [f"{title}: not among the candidates: {name}" for name in outcomes["missing"]]
    return found


def cell(truth, confidence, causes):
    return f"{' ' if causes[:1] == [truth] else '!'}{(causes or ['-'])[0]} ({confidence})"


def main(folder, *options):
    faults = read_folder(folder)
    rows = judge(faults)
    for name, stages in rows:
        print(f"{name:50} {stages[0][0]:19}{cell(*stages[0]):30}{cell(*stages[1])}")
    for stage, title in enumerate(("One host", "Both ends")):
        counts = {key: len(names) for key, names in score(rows, stage).items()}
        print(f"{title}: of {len(rows)}, {counts['first']} come first and {counts['missing']} are "
              f"missing; {counts['certain']} wrongly certain, {counts['likely']} wrongly likely")
    if "--save" in options:
        save_sample(faults)
    return "\n".join(shortfalls(rows)) or None


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] else __doc__)
