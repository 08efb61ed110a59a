# SPDX-License-Identifier: GPL-2.0
"""From the evidence in records to the answer that a user reads."""
from harness import ToolTest, record

OURS = dict(qpn=100, peer_qpn=200, sq_psn=1000, rq_psn=2000, end_sq_psn=1005, end_rq_psn=2000)
THEIRS = dict(qpn=200, peer_qpn=100, sq_psn=2000, rq_psn=1000, end_sq_psn=2000, end_rq_psn=1000,
              local_addr="192.0.2.2", peer_addr="192.0.2.1", created=510)
WORKED = dict(established=10.01)
LIVE = dict(status="live", established=510.01)


def probe(small, full):
    return dict(probe_sent=30, probe_small=small, probe_full=full)


def status(number):
    return dict(cause="wc_other", wc_status=number)


def terminate(direction, *codes):
    return dict(cause="terminate", terminate=direction,
                **dict(zip(("terminate_layer", "terminate_type", "terminate_code"), codes)))


def certain(verdict):
    return verdict, "certain", []


def likely(verdict):
    return verdict, "likely", []


def one_of(*candidates):
    return "undetermined", "open", sorted(candidates)


LOSS = ("mtu_black_hole", "packet_loss")
PEER_FIRST = ("peer_closed_first", "peer_failed_first")
ANY_SILENCE = one_of("never_reached_peer", "peer_went_silent", *LOSS, *PEER_FIRST)
SILENCE_AFTER_WORKING = one_of("peer_went_silent", *LOSS, *PEER_FIRST)
ONLY_THE_PATH = one_of("peer_went_silent", *LOSS)
PORT_DOWN = [(-0.6, "port_err port 1")]
DEAD_PATH = dict(WORKED, **probe(0, 0))
CLOSED_LATER = dict(status="closed", teardown=700)

# Our record, which has status 12 unless it says otherwise, and the answer.
ONE_END = [
    (dict(cause="event_device_fatal", device_faulty="yes"), certain("device_fault")),
    (dict(cause="event_cq_err", failed_queue_fault="overrun"), certain("cq_overrun")),
    (dict(cause="event_cq_err"), one_of("cq_overrun", "device_fault")),
    (dict(cause="cm_rejected", reject_reason=8), certain("no_listener")),
    (dict(cause="cm_rejected", reject_reason=28), certain("refused_by_peer")),
    (dict(cause="cm_rejected", reject_errno=111), one_of("no_listener", "refused_by_peer")),
    (dict(cause="syndrome", syndrome_status=10), certain("bad_rkey")),
    (dict(cause="event_qp_access_err"), certain("bad_rkey")),
    (terminate("received", 1, 1, 0), certain("bad_rkey")),
    (terminate("received", 0, 0, 255), certain("peer_failed_first")),
    (status(4), likely("bad_lkey")),
    (dict(status(4), events=PORT_DOWN), likely("bad_lkey")),
    (status(13), certain("no_receive_posted")),
    (status(1), likely("receive_too_small")),
    (status(2), one_of("bad_lkey", "receive_too_small", "device_fault")),
    (status(11), one_of("receive_too_small", "no_receive_posted", "peer_failed_first")),
    (dict(events=PORT_DOWN), certain("link_down")),
    (dict(events=[(-60, "port_err port 1"), (-50, "port_active")]), ANY_SILENCE),
    (dict(events=[(0.5, "port_err port 1")]), ANY_SILENCE),
    (dict(cause="peer_disconnect"), one_of(*PEER_FIRST)),
    (dict(cause="peer_disconnect", events=PORT_DOWN), one_of(*PEER_FIRST)),
    (dict(cause="cm_unreachable"), likely("never_reached_peer")),
    (dict(probe(12, 9), cause="cm_unreachable"), likely("packet_loss")),
    (dict(cause="cm_unreachable", role="server"),
     one_of("never_reached_peer", "packet_loss", "peer_closed_first")),
    (dict(mtu=4096, interface_mtu=1500, gid_type="roce_v2"), likely("mtu_black_hole")),
    (probe(30, 0), likely("mtu_black_hole")),
    (probe(12, 9), likely("packet_loss")),
    (probe(3, 0), ANY_SILENCE),
    (dict(last_acked_psn=999), one_of("never_reached_peer", *LOSS, *PEER_FIRST)),
    (dict(probe(0, 0), last_acked_psn=999), likely("never_reached_peer")),
    (WORKED, SILENCE_AFTER_WORKING),
    (DEAD_PATH, SILENCE_AFTER_WORKING),
    (dict(DEAD_PATH, neighbour="failed"), likely("peer_went_silent")),
    (dict(cause="unknown"), one_of("bad_rkey", "bad_lkey", "peer_failed_first", "device_fault")),
]

# Our record, the peer's, whose clock is 500 s ahead, and the answer for our end.
BOTH_ENDS = [
    (dict(cause="unknown"), dict(status(10), failed=600), certain("bad_rkey")),
    (terminate("received", 1, 2, 2), terminate("sent", 1, 2, 2), certain("no_receive_posted")),
    (status(9), status(1), certain("receive_too_small")),
    (WORKED, dict(status(4), established=510.01, failed=599), likely("peer_failed_first")),
    (WORKED, dict(established=510.01, failed=650), ONLY_THE_PATH),
    (WORKED, dict(LIVE, status="closed", teardown=590), likely("peer_closed_first")),
    (WORKED, dict(LIVE, status="closed", teardown=599.8), SILENCE_AFTER_WORKING),
    (probe(0, 0), CLOSED_LATER, likely("never_reached_peer")),
    (probe(30, 30), CLOSED_LATER, likely("never_reached_peer")),
    (WORKED, dict(LIVE, events=[(80, "port_err port 1")]), likely("peer_went_silent")),
    (DEAD_PATH, LIVE, likely("peer_went_silent")),
    (DEAD_PATH, dict(LIVE, ignores_ping="yes"), ONLY_THE_PATH),
    (dict(DEAD_PATH, counter_rises="packet_seq_err +9"), LIVE, ONLY_THE_PATH),
    (dict(WORKED, **probe(30, 30)), LIVE, ONLY_THE_PATH),
]


def answer_in(report):
    candidates = report.get("diagnosis", {}).get("candidates", [])
    return report["verdict"], report["confidence"], sorted(each["verdict"] for each in candidates)


class Verdicts(ToolTest):
    def judge(self, ours, theirs=None):
        dump = self.dump(record(**{**OURS, **ours}))
        if theirs is None:
            return self.json("show", 1, "--from", dump)
        merged = self.json("merge", dump, self.dump(record(**{**THEIRS, **theirs}), host="beta"))
        # Only an incident lists candidates, and it does so for one of its QPs.
        [incident] = merged["incidents"]
        if incident["verdict_from"]["host"] == "alpha":
            return incident
        return next(row for row in merged["timeline"] if row["host"] == "alpha")

    def test_one_end(self):
        for ours, answer in ONE_END:
            with self.subTest(ours=ours):
                self.assertEqual(answer_in(self.judge(ours)), answer)

    def test_both_ends(self):
        for ours, theirs, answer in BOTH_ENDS:
            with self.subTest(ours=ours, theirs=theirs):
                self.assertEqual(answer_in(self.judge(ours, theirs)), answer)

    def test_a_peer_that_failed_later_or_at_an_unknown_time_is_not_blamed(self):
        for theirs in (dict(status(4), failed=650), dict(cause="unknown", found=590)):
            report = self.judge(WORKED, dict(theirs, established=510.01))
            self.assertEqual((report["verdict"], report["confidence"]), ("undetermined", "open"))

    def test_the_next_step_is_the_cheapest_that_is_left(self):
        for ours, theirs, command in [(WORKED, None, "^rdma-qperr probe 1$"),
                                      (dict(WORKED, transport="ib"), None, "rdma-qperr merge"),
                                      (DEAD_PATH, None, "rdma-qperr merge"),
                                      (dict(WORKED, **probe(30, 30)), LIVE, "^traceroute")]:
            self.assertRegex(self.judge(ours, theirs)["diagnosis"]["next"], command)

    def test_evidence_against_is_shown(self):
        reasons = self.judge(dict(probe(30, 30), cause="cm_unreachable"))["diagnosis"]
        self.assertIn("pings are answered", reasons["evidence_against"][0])
