# SPDX-License-Identifier: GPL-2.0
import random

from harness import SEED, ToolTest, record


def connection(number, client, server, ours, theirs):
    """Both ends' records. Each host's clocks are off by its own amounts."""
    def end(host, other, qpn, peer_qpn, keys):
        times = {key: value + 1000 * host for key, value in
                 {"created": 10, "established": 10.01, "failed": 100, **keys}.items()
                 if key in ("created", "established", "failed", "found", "teardown")}
        return record(**{**dict(id=number, qpn=qpn, peer_qpn=peer_qpn, sq_psn=qpn * 7,
                                rq_psn=peer_qpn * 7, local_addr=f"192.0.2.{host}",
                                peer_addr=f"192.0.2.{other}", skew=-4600 * host), **keys, **times})

    return (end(client, server, 2 * number, 2 * number + 1, ours),
            end(server, client, 2 * number + 1, 2 * number, theirs))


class Incidents(ToolTest):
    def sizes(self, *records):
        numbered = [record(**{"id": n + 1, "qpn": n + 1, **keys}) for n, keys in enumerate(records)]
        return [each["qps"] for each in self.json("incidents", "--from", self.dump(*numbered))]

    def test_one_link_is_one_incident(self):
        victims = [dict(nvme_controller="nvme3"), dict(owner="rpcrdma", nfs_mount="/data"),
                   dict(owner="train", pid=77, owner_type="process")]
        dump = self.dump(*(record(id=n + 1, qpn=900 - n, failed=100 + n / 20,
                                  peer_addr=f"192.0.2.{n % 50 + 2}", **victims[n % 3])
                           for n in range(500)))
        [incident] = self.json("incidents", "--from", dump)
        self.assertEqual([incident[key] for key in ("qps", "shares", "controllers", "mounts",
                                                    "jobs")],
                         [500, "port", ["nvme3"], ["/data"], ["train pid 77"]])
        self.assertEqual(incident["first"]["lqpn"], 900)

    def test_unrelated_faults_in_one_second_stay_apart(self):
        bad_key = dict(cause="wc_rem_access_err", wc_status=10, owner="app", owner_type="process")
        self.assertEqual(self.sizes({}, dict(bad_key, pid=5), dict(bad_key, pid=6), {}), [2, 1, 1])
        self.assertEqual(self.sizes({}, dict(peer_addr="192.0.2.3")), [1, 1])

    def test_time_parts_incidents(self):
        self.assertEqual(self.sizes({}, dict(failed=130), dict(failed=900)), [2, 1])

    def test_each_cq_is_an_incident(self):
        cq = dict(cause="event_cq_err", failed_queue="cq")
        self.assertEqual(self.sizes(cq, cq, dict(cq, failed=100.2)), [2, 1])

    def test_refused_reconnects_follow_their_cause(self):
        refused = dict(cause="cm_rejected", reject_reason=8, peer_port=4420, failed=110)
        self.assertEqual(self.sizes(dict(cause="peer_disconnect", peer_port=4420), refused,
                                    dict(refused, owner="ib_srp")), [2, 1])


class Merge(ToolTest):
    def merge_pair(self, ours, theirs):
        client, server = connection(1, 1, 2, ours, theirs)
        return self.json("merge", self.dump(client), self.dump(server, host="beta"))

    def test_order_does_not_come_from_wall_clocks(self):
        fault = dict(cause="wc_loc_prot_err", wc_status=4, failed=99)
        for ours, theirs, hosts in ((fault, {}, ["alpha", "beta"]), ({}, fault, ["beta", "alpha"])):
            merged = self.merge_pair(ours, theirs)
            [pair] = merged["connections"]
            self.assertEqual([pair["first"]["host"], pair["victim"]["host"]], hosts)
            self.assertEqual([(row["host"], round(row["offset"], 2)) for row in merged["timeline"]],
                             list(zip(hosts, (0, 1))))
            self.assertEqual([each["verdict"] for each in merged["incidents"]], ["bad_lkey"])

    def test_a_time_of_finding_orders_nothing(self):
        [pair] = self.merge_pair({}, dict(cause="owner_recovery", found=50))["connections"]
        self.assertNotIn("first", pair)

    def test_two_silent_ends_blame_neither(self):
        [pair] = self.merge_pair({}, dict(failed=105))["connections"]
        self.assertEqual((pair["first"]["host"], "victim" in pair), ("alpha", False))

    def test_reused_numbers_are_not_paired(self):
        self.assertEqual(self.merge_pair({}, dict(sq_psn=5, rq_psn=6))["connections"], [])

    def test_the_same_dump_twice_counts_once(self):
        dump = self.dump(record())
        self.assertEqual(len(self.json("merge", dump, dump)["timeline"]), 1)

    def test_a_dump_that_cannot_be_read_is_named_and_skipped(self):
        client, server = connection(1, 1, 2, {}, dict(failed=105))
        good = [self.dump(client), self.dump(server, host="beta")]
        half_read = self.dump(record(), record(qpn=5, format=2), host="gamma")
        bad = [self.folder / "none", self.file("a log\n"), half_read]
        for options in ([], ["-j"], ["--html"]):
            done = self.run_tool("merge", *options, bad[0], good[0], *bad[1:], good[1],
                                 statuses=(1,))
            self.assertEqual(done.stdout.decode(), self.text("merge", *options, *good))
            self.assertRegex(done.stderr.decode(), "{}: No such.*\n.*{}: it is not.*\n.*{}: .*newer"
                             ".*\n.*3 of 5 dumps".format(*bad))
        self.assertEqual(self.run_tool("merge", *bad, statuses=(1,)).stdout, b"")

    def test_a_later_dump_keeps_what_only_an_earlier_one_knew(self):
        def taken(hour, **keys):
            return self.dump(record(**keys), manifest="dump_format: 1\nhost: a\nload_id: 1\n"
                             f"taken_at: 2026-03-01T0{hour}:00Z\n")

        earlier = taken(1, cause="unknown", found=101, nvme_controller="nvme3", probe_sent=30,
                        probe_small=30, probe_full=0)
        [incident] = self.json("merge", earlier, taken(2))["incidents"]
        self.assertEqual((incident["first"]["cause"], incident["controllers"], incident["verdict"]),
                         ("wc_retry_exc_err", ["nvme3"], "mtu_black_hole"))
        self.assertNotIn("was found", str(incident["diagnosis"]))

    def test_the_common_host_is_named_in_any_order(self):
        pairs = [connection(n, n, 9, {}, dict(status="live")) for n in range(1, 6)]
        dumps = [self.dump(client, host=f"node{n}") for n, (client, _) in enumerate(pairs)]
        dumps.append(self.dump(*(server for _, server in pairs), host="store"))
        chance = random.Random(SEED)
        for _ in range(4):
            chance.shuffle(dumps)
            merged = self.json("merge", *dumps)
            self.assertEqual(merged["common"], dict(address="192.0.2.9", connections=5, of=5,
                                                    host="store", ifname="mlx5_0", port=1))
            self.assertEqual((len(merged["connections"]), len(merged["incidents"])), (5, 1))

    def test_the_page_needs_nothing_else(self):
        client, server = connection(1, 1, 2, {}, dict(failed=105))
        page = self.text("merge", "--html", self.dump(client), self.dump(server, host="beta"))
        self.assertEqual(page.count("class='track line'"), 2)
        self.assertNotRegex(page, r"<script|<link|src=|url\(")
