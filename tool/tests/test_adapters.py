# SPDX-License-Identifier: GPL-2.0
"""The same event or status, read by driver; and a reset of the adapter."""
import json
import shutil
import subprocess
import time

from harness import ENVIRONMENT, TOOL, record
from mock_host import HostTest
from test_verdicts import OURS, THEIRS, VerdictTest, certain, likely, one_of, probe

ACCESS, FATAL = dict(cause="event_qp_access_err"), dict(cause="event_qp_fatal")
CATCH_ALL = one_of("peer_went_silent", "never_reached_peer", "no_receive_posted", "bad_rkey")
NO_REASON = one_of("bad_work_request", "bad_lkey", "device_fault")
EITHER_KEY = one_of("bad_rkey", "bad_lkey")

ANSWERS = [
    ("bnxt_re", ACCESS, CATCH_ALL),
    ("bnxt_re", dict(ACCESS, wc_status=10), likely("bad_rkey")),
    ("bnxt_re", dict(ACCESS, adapter_code="0x0c", adapter_code_of="requester"), NO_REASON),
    ("bnxt_re", dict(ACCESS, **probe(30, 0)), likely("mtu_black_hole")),
    ("bnxt_re", dict(ACCESS, events=[(-0.6, "port_err port 1")]), certain("link_down")),
    ("bnxt_re", FATAL, NO_REASON),
    ("bnxt_re", dict(FATAL, events=[(0.2, "device_removed")]), likely("device_fault")),
    ("bnxt_re", dict(FATAL, events=[(900, "device_removed")]), NO_REASON),
    ("irdma", FATAL, CATCH_ALL),
    ("irdma", ACCESS, EITHER_KEY),
    ("irdma", dict(cause="wc_loc_prot_err", wc_status=4), EITHER_KEY),
    ("irdma", dict(cause="adapter_code", adapter_code="0x50f", adapter_status=13, wc_status=21),
     likely("no_receive_posted")),
    ("irdma", dict(cause="device_reset", events=[(-0.1, "port_err port 1")]),
     certain("device_reset")),
    ("cxgb4", ACCESS, EITHER_KEY),
    ("cxgb4", dict(cause="wc_fatal_err", wc_status=19), NO_REASON),
    ("mlx5", dict(cause="event_device_fatal"), one_of("device_fault", "device_reset")),
    ("mlx5", dict(cause="event_device_fatal", device_faulty="yes"), certain("device_fault")),
]


class ByDriver(VerdictTest):
    def show(self, **keys):
        return self.json("show", 1, "--from", self.dump(record(**keys)))

    def test_answers(self):
        for driver, keys, answer in ANSWERS:
            with self.subTest(driver=driver, keys=keys):
                self.assertAnswer(self.show(driver=driver, **keys), answer)

    def test_each_list_has_its_own_names(self):
        for side, code, name in [("requester", "0x06", "REQ_NAK_ARRIVAL_3"),
                                 ("responder", "0x06", "RES_RX_INVALID_R_KEY"),
                                 ("responder", "0x1a", "no public meaning")]:
            report = self.show(driver="bnxt_re", cause="adapter_code", adapter_code=code,
                               adapter_code_of=side)
            self.assertEqual(report["vendor_code"], f"{code} ({name})")

    def test_irdma_psns_and_timeout_prove_nothing(self):
        def incident(driver):
            ours = record(**OURS, **probe(0, 0), driver=driver, timeout=14, retry_cnt=6)
            theirs = record(**THEIRS, status="closed", teardown=700, driver=driver)
            merged = self.json("merge", self.dump(ours), self.dump(theirs, host="beta"))
            return str(merged["incidents"])

        for claim in ("no packet arrived", "its retries last"):
            self.assertIn(claim, incident("mlx4"))
            self.assertNotIn(claim, incident("irdma"))

    def test_the_line_of_a_reset(self):
        line = ("rdma_qperr: irdma0/1 qp 7 failed: nvme_rdma queue 1: "
                "the device was reset or removed under it, peer 192.0.2.2:4420\n")
        self.assertIn("adapter reset or removed", self.text("explain", feed=line))


# No host can mount Lustre, so /proc/self is a folder of links, but for the table.
WITH_MOUNTS = """mkdir /mnt/proc && mount --rbind /proc /mnt/proc && mount -t tmpfs tmpfs /proc &&
mkdir /proc/self && cp /mnt/mounts /proc/self && ln -s /mnt/proc/sys /proc &&
for f in maps exe environ cmdline fd; do ln -s /mnt/proc/self/$f /proc/self; done &&
ASAN_OPTIONS=detect_leaks=0 exec /mnt/tool -j incidents"""


class Lustre(HostTest):
    def test_mounts_of_the_peer(self):
        self.put("mnt/mounts", "192.0.2.9@o2ib:192.0.2.8@o2ib:/scratch/a /scratch lustre rw 0 0\n"
                               "192.0.2.9@o2ib:/scr /other lustre rw 0 0\n"
                               "192.0.2.7@o2ib,192.0.2.2@o2ib1:/home /home lustre rw 0 0\n"
                               "192.0.2.2@tcp:/slow /slow lustre rw 0 0\n")
        self.put("sys/fs/lustre/osc/scratch-OST0003-osc-ffff/ost_conn_uuid", "192.0.2.2@o2ib\n")
        self.put("sys/fs/lustre/mdc/scr-MDT0000-mdc-ffff/mds_conn_uuid", "192.0.2.22@o2ib\n")
        self.show("failures", [self.failure(owner="ko2iblnd", at=time.monotonic())])
        shutil.copy(TOOL, self.root / "mnt/tool")
        output = subprocess.check_output([*self.enter(), "sh", "-c", WITH_MOUNTS], env=ENVIRONMENT)
        [incident] = json.loads(output)
        self.assertEqual(incident["mounts"], ["/scratch", "/home"])
