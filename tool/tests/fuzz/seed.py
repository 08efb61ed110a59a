# SPDX-License-Identifier: GPL-2.0
"""usage: seed.py FOLDER  Writes each fuzzer's first corpus."""
import bz2
import gzip
import lzma
import sys
import tarfile
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(TESTS))
from log_lines import LINES  # noqa: E402

sample = TESTS / "samples/format-1.tar.gz"
with tarfile.open(sample) as archive:
    files = [archive.extractfile(member).read()[:4096] for member in archive]
lines = [line.encode() for line, _ in LINES]
corpora = {
    "explain": lines + [lines[0].decode().encode("utf-16"), gzip.compress(lines[0]),
                        lzma.compress(lines[0]), bz2.compress(lines[0])],
    "records": files,
    "redact": files,
    "archive": [sample.read_bytes(), gzip.decompress(sample.read_bytes())[:16384]],
    "config": [(TESTS.parents[1] / "udev/rdma-qperr.conf").read_bytes().replace(b"\n#", b"\n")],
}
for name, inputs in corpora.items():
    folder = Path(sys.argv[1]) / f"corpus-{name}"
    folder.mkdir(exist_ok=True)
    for number, content in enumerate(inputs):
        (folder / f"seed-{number}").write_bytes(content)
