# SPDX-License-Identifier: GPL-2.0
"""Runs the tool, and makes records and dumps for it."""
import datetime
import io
import json
import os
import subprocess
import tarfile
import tempfile
import unittest
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TOOL = os.environ.get("RDMA_QPERR", str(ROOT / "tool/rdma-qperr"))
SEED = int(os.environ.get("SEED", 1))
EPOCH = datetime.datetime(2026, 3, 1, tzinfo=datetime.timezone.utc)
ENVIRONMENT = {"PATH": os.environ["PATH"], "TZ": "UTC",
               "ASAN_OPTIONS": "exitcode=99", "UBSAN_OPTIONS": "exitcode=99"}

DEFAULTS = dict(format=1, id=1, device="mlx5_0", qpn=100, status="failed",
                cause="wc_retry_exc_err", reason="a reason", owner="nvme_rdma",
                owner_type="kernel", port=1, driver="mlx5", transport="roce",
                local_addr="192.0.2.1", peer_addr="192.0.2.2", timeout=14, retry_cnt=7,
                created=10, failed=100)
TIMES = ("created", "established", "failed", "found", "teardown", "last_healthy", "signalled",
         "stalled")


def record(events=(), skew=0, **keys):
    """A key that is None is left out. Times are monotonic, and `skew` moves the wall clock."""
    keys = {**DEFAULTS, **keys}
    if keys["status"] != "failed":
        keys.update(id=None, cause=None, reason=None, failed=None)
    if keys.get("found"):
        keys["failed"] = None
    if keys["cause"] == "wc_retry_exc_err":
        keys.setdefault("wc_status", 12)
    lines = [f"{keys['device']}/1 qp {keys['qpn']} {keys['status']}: {keys['owner']}"]
    for key, value in keys.items():
        if value is not None and key in TIMES:
            wall = EPOCH + datetime.timedelta(seconds=value + skew)
            lines += [f"{key}_at: {wall:%Y-%m-%dT%H:%M:%S.%fZ}", f"{key}_mono: {value:.6f}"]
        elif value is not None:
            lines.append(f"{key}: {value}")
    return "\n".join(lines + ["events:"] + [f"  {at:+.6f} {what}" for at, what in events]) + "\n"


def pack(members, mode="w:gz"):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=mode) as archive:
        for name, content in members.items():
            content = content if isinstance(content, bytes) else content.encode("latin-1")
            info = tarfile.TarInfo("rdma-qperr/" + name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return data.getvalue()


def dump_of(records, host="alpha", **members):
    return pack({
        "manifest": f"dump_format: 1\nhost: {host}\nload_id: {zlib.crc32(host.encode()):08x}\n",
        "failures": "\n".join(text for text in records if "\nstatus: failed\n" in text),
        "others": "\n".join(text for text in records if "\nstatus: failed\n" not in text),
        **members})


class ToolTest(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def file(self, content):
        path = self.folder / f"file{len(list(self.folder.iterdir()))}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def dump(self, *records, **options):
        return self.file(dump_of(records, **options))

    def run_tool(self, *words, feed=b"", statuses=(0,)):
        feed = feed if isinstance(feed, bytes) else feed.encode()
        done = subprocess.run([TOOL, *map(str, words)], input=feed, capture_output=True,
                              env=ENVIRONMENT)
        self.assertIn(done.returncode, statuses, done.stderr.decode("latin-1"))
        self.assertRegex(done.stdout + done.stderr, rb"\A[ -~\n]*\Z", "a control character")
        return done

    def text(self, *words, **options):
        return self.run_tool(*words, **options).stdout.decode()

    def json(self, *words, **options):
        return json.loads(self.text("-j", *words, **options))

    def assertRefuses(self, message, *words, status=1, **options):
        done = self.run_tool(*words, statuses=(status,), **options)
        self.assertRegex(done.stderr.decode(), message)
