# SPDX-License-Identifier: GPL-2.0
"""usage: bench_fleet.py [HOSTS]...  Measures "blame" and "merge" on simulated jobs."""
import json
import random
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from bench import like_a_real_one
from harness import ROOT, TOOL, dump_of
from simulated_fleet import Job, address, name

LIVE_QPS = 2000
MOST_HOSTS_WITH_DUMPS = 1000


def report(command, title, job, folder):
    done = subprocess.run(["/usr/bin/time", "-f", "%U %S %M", TOOL, "-j", command, folder],
                          capture_output=True, check=True)
    user, system, memory = map(float, done.stderr.split())
    answer = json.loads(done.stdout)
    assert job.is_right(answer["suspects"]), answer["summary"]
    print(f"{command}, {job.size} hosts' {title}: {user + system:.1f} s of CPU, "
          f"{memory / 1024:.0f} MiB", flush=True)


def write_chatty_logs(job, folder):
    for path in job.write(folder, "logs").glob("*.log"):
        host = int(path.stem)
        chatter = "".join(job.nccl(host, line, f"NCCL INFO Channel {line % 32:02}/0 : {host}[0] -> "
                                   f"{line}[0] [send] via NET/IB/0/GDRDMA")[1] + "\n"
                          for line in range(500))
        path.write_text(chatter + path.read_text())
    return folder


def write_busy_dumps(job, folder):
    with tarfile.open(ROOT / "tool/tests/samples/format-1.tar.gz") as sample:
        failure = sample.extractfile("rdma-qperr/failures").read().decode().split("\n\n")[0]
    gone = ("id", "cause", "reason", "found", "teardown", "end_", "flushes", "destroyed", "probe",
            "counter", "queried", "neighbour")
    template = like_a_real_one(
        "".join(line + "\n" for line in failure.split("events:")[0].splitlines()
                if not line.startswith(gone)),
        status="live", state="RTS", qpn="{0}", peer_qpn="{1}", local_port="{0}", peer_port="{1}",
        sq_psn="{2}", rq_psn="{3}", local_addr="{4}", peer_addr="{5}", local_gid="::ffff:{4}",
        peer_gid="::ffff:{5}", created_mono="385.{0:06}", established_mono="386.{0:06}"
    ) + "events:\n  +0.000 create\n  +0.001 modify INIT\n  +0.008 modify RTR\n  +0.009 modify RTS\n"

    def live(host, slot):
        other = (host + (slot // 2 + 1) * (1 if slot % 2 else -1)) % job.size
        return template.format(20000 + slot, 20000 + (slot ^ 1), host * 9999 + slot + 1,
                               other * 9999 + (slot ^ 1) + 1, address(host), address(other))

    folder.mkdir()
    for host in job.present:
        records = job.records(host) + [live(host, slot) for slot in range(LIVE_QPS)]
        (folder / f"{host}.tar.gz").write_bytes(dump_of(records, host=name(host)))
    return folder


def bench_fleet(folder, size):
    job = Job(random.Random(1), "silent", size, "mesh", skew=2, missing=0, noise=3, launcher=False)
    report("blame", "logs of 500 lines", job, write_chatty_logs(job, folder / "logs"))
    report("blame", "journal entries", job, job.write(folder / "journal", "journal"))
    if size <= MOST_HOSTS_WITH_DUMPS:
        write_busy_dumps(job, folder / "dumps")
        for command in ("blame", "merge"):
            report(command, f"dumps of {LIVE_QPS} live QPs", job, folder / "dumps")
    for each in folder.iterdir():
        shutil.rmtree(each)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as top:
        for hosts in sys.argv[1:] or (100, 1000, 10000):
            bench_fleet(Path(top), int(hosts))
