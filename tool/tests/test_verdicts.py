# SPDX-License-Identifier: GPL-2.0
import re

from harness import ROOT, ToolTest, record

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


# rule, verdict, our record, and the peer's, whose clock is 500 s ahead
CASES = [
    ("device_fatal", "device_fault", dict(cause="event_device_fatal"), None),
    ("cq_overrun", "cq_overrun", dict(cause="event_cq_err", failed_queue_fault="overrun"), None),
    ("cq_error", "undetermined", dict(cause="event_cq_err"), None),
    ("no_listener", "no_listener", dict(cause="cm_rejected", reject_reason=8), None),
    ("refused", "refused_by_peer", dict(cause="cm_rejected", reject_reason=28), None),
    ("iwarp_refused", "undetermined", dict(cause="cm_rejected", reject_errno=111), None),
    ("rkey", "bad_rkey", dict(cause="syndrome", syndrome_status=10), None),
    ("rkey", "bad_rkey", terminate("received", 1, 1, 0), None),
    ("lkey", "bad_lkey", status(4), None),
    ("not_ready", "no_receive_posted", status(13), None),
    ("too_long", "receive_too_small", status(1), None),
    ("bad_request", "undetermined", status(2), None),
    ("peer_saw_rkey", "bad_rkey", dict(cause="unknown"), dict(status(10), failed=600)),
    ("peer_saw_not_ready", "no_receive_posted", terminate("received", 1, 2, 2),
     terminate("sent", 1, 2, 2)),
    ("peer_saw_too_long", "receive_too_small", status(9), status(1)),
    ("receiver_refused", "undetermined", status(11), None),
    ("port_down", "link_down", dict(events=[(-0.6, "port_err port 1")]), None),
    ("silence", "undetermined", dict(events=[(-60, "port_err port 1"), (-50, "port_active")]),
     None),
    ("silence", "undetermined", dict(events=[(0.5, "port_err port 1")]), None),
    ("peer_reported", "peer_failed_first", terminate("received", 0, 0, 255), None),
    ("peer_failed", "peer_failed_first", WORKED, dict(status(4), established=510.01, failed=599)),
    ("silence", "undetermined", WORKED, dict(status(4), established=510.01, failed=650)),
    ("silence", "undetermined", WORKED, dict(cause="unknown", established=510.01, found=590)),
    ("peer_closed", "peer_closed_first", WORKED, dict(LIVE, status="closed", teardown=590)),
    ("silence", "undetermined", WORKED, dict(LIVE, status="closed", teardown=599.8)),
    ("peer_disconnected", "undetermined", dict(cause="peer_disconnect"), None),
    ("request_unanswered", "never_reached_peer", dict(cause="cm_unreachable"), None),
    ("mtu_of_interface", "mtu_black_hole", dict(mtu=4096, interface_mtu=1500, gid_type="roce_v2"),
     None),
    ("mtu_by_probe", "mtu_black_hole", probe(30, 0), None),
    ("loss_by_probe", "packet_loss", probe(12, 9), None),
    ("silence", "undetermined", probe(3, 0), None),
    ("never_acknowledged", "never_reached_peer", dict(probe(0, 0), last_acked_psn=999), None),
    ("nothing_arrived", "never_reached_peer", probe(0, 0), dict(status="closed", teardown=700)),
    ("only_pings_arrive", "never_reached_peer", probe(30, 30), dict(status="closed", teardown=700)),
    ("peer_port_down", "peer_went_silent", WORKED, dict(LIVE, events=[(80, "port_err port 1")])),
    ("neighbour_gone", "peer_went_silent", dict(WORKED, **probe(0, 0), neighbour="failed"), None),
    ("path_dead", "peer_went_silent", dict(WORKED, **probe(0, 0)), LIVE),
    ("silence", "undetermined", dict(WORKED, **probe(0, 0)), None),
    ("silence", "undetermined", dict(WORKED, **probe(30, 30)), LIVE),
    ("silence", "undetermined", dict(WORKED, **probe(0, 0)), dict(LIVE, ignores_ping="yes")),
    ("silence", "undetermined", dict(WORKED, **probe(0, 0), counter_rises="packet_seq_err +9"),
     LIVE),
    ("reply_unanswered", "undetermined", dict(cause="cm_unreachable", role="server"), None),
    ("no_reason", "undetermined", dict(cause="unknown"), None),
]


class Verdicts(ToolTest):
    def judge(self, ours, theirs):
        dump = self.dump(record(**{**OURS, **ours}))
        if theirs is None:
            return self.json("show", 1, "--from", dump)
        merged = self.json("merge", dump, self.dump(record(**{**THEIRS, **theirs}), host="beta"))
        return next(row for row in merged["timeline"] if row["host"] == "alpha")

    def test_each_rule(self):
        for rule, verdict, ours, theirs in CASES:
            with self.subTest(rule, ours=ours, theirs=theirs):
                answer = self.judge(ours, theirs)
                self.assertEqual((answer["rule"], answer["verdict"]), (rule, verdict))

    def test_no_rule_lacks_a_case(self):
        rules = re.findall(r'^\t\{ "(\w+)",', (ROOT / "tool/diagnose/hypotheses.c").read_text(), re.M)
        self.assertEqual(set(rules), {case[0] for case in CASES})

    def test_an_open_verdict_lists_candidates_and_checks(self):
        reasons = self.judge(WORKED, None)["diagnosis"]
        self.assertEqual([each["verdict"] for each in reasons["candidates"]],
                         ["peer_went_silent", "mtu_black_hole", "packet_loss", "peer_closed_first",
                          "peer_failed_first"])
        self.assertEqual(reasons["next"], "rdma-qperr probe 1")

    def test_evidence_against_is_shown(self):
        reasons = self.judge(dict(probe(30, 30), cause="cm_unreachable"), None)["diagnosis"]
        self.assertIn("pings are answered", reasons["evidence_against"][0])
