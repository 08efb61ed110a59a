# SPDX-License-Identifier: GPL-2.0
"""From a port's files, through a baseline, to what a failure's record says."""
from harness import ToolTest, record
from mock_host import HostTest, just_now, members

PORT = "sys/class/infiniband/mlx5_0/ports/1"


class EthernetPort(HostTest):
    """mlx5_0/1 on a VLAN over a bond of eth0 and eth1."""

    def setUp(self):
        super().setUp()
        self.put(f"{PORT}/link_layer", "Ethernet")
        self.put(f"{PORT}/state", "4: ACTIVE")
        self.put(f"{PORT}/gid_attrs/ndevs/0", "bond0.7")
        for index, name in enumerate(["bond0.7", "bond0", "eth0", "eth1"]):
            self.set_interface(name, ifindex=index + 2, carrier_changes=2)
        self.set_interface("bond0.7", lower_bond0="")
        self.set_interface("bond0", lower_eth0="", lower_eth1="")
        for name in ("eth0", "eth1"):
            self.set_interface(name, **{"device": "", "statistics/rx_crc_errors": 5})
            self.set_ethtool(name)
        self.program("ethtool", '[ "$1" = -m ] && echo "Vendor SN : MT1234" && exit\n'
                     'while IFS= read -r line; do echo "$line"; done <"/mnt/ethtool-$2"')
        self.set_port(symbol_error=0, link_downed=0)
        self.set_port("hw_counters", local_ack_timeout_err=3, packet_seq_err=0, rx_write_requests=0)

    def set_interface(self, name, **files):
        for file, value in files.items():
            self.put(f"sys/class/net/{name}/{file}", value)

    def set_ethtool(self, name, **counters):
        counters = dict(rx_packets=0, rx_prio3_pause_duration=0, rx_corrected_bits_phy=0) | counters
        self.put(f"mnt/ethtool-{name}", "NIC statistics:\n" + "".join(
            f"     {counter}: {value}\n" for counter, value in counters.items()))

    def set_port(self, folder="counters", **counters):
        for name, value in counters.items():
            self.put(f"{PORT}/{folder}/{name}", value)

    def baseline(self):
        self.text("baseline", "--config", "/mnt/config")


class Rises(EthernetPort):
    def record(self, created=None, **keys):
        created = created or just_now() + 0.002
        self.show("failures", [self.failure(created=created, at=just_now() + 0.01, **keys)])
        return self.json("show", self.last_id)["record"]

    def test_the_links_under_a_bond_are_added_up_and_traffic_is_left_out(self):
        self.baseline()
        for name in ("bond0.7", "bond0", "eth0"):
            self.set_interface(name, carrier_changes=4)
        for name in ("eth0", "eth1"):
            self.set_interface(name, **{"statistics/rx_crc_errors": 25})
        self.set_ethtool("eth1", rx_packets=900, rx_prio3_pause_duration=70)
        self.set_port("hw_counters", rx_write_requests=900)
        self.assertEqual(self.record()["counter_rises"],
                         "carrier_changes +2, rx_crc_errors +40, rx_prio3_pause_duration +70")

    def test_a_full_counter_is_not_a_quiet_one(self):
        self.baseline()
        quiet = self.record()
        self.assertEqual(quiet["counter_rises"], "none")
        self.assertIn("bad_signal", quiet["counter_quiet"])
        self.set_port(symbol_error=65535)
        self.baseline()
        full = self.record()
        self.assertEqual(full["counter_rises"], "symbol_error unknown (full)")
        self.assertNotIn("bad_signal", full["counter_quiet"])

    def test_a_counter_that_was_reset_is_not_a_quiet_one(self):
        self.baseline()
        self.set_port("hw_counters", local_ack_timeout_err=1)
        self.set_port(symbol_error=1)
        self.assertNotIn("ack_timeouts", self.record()["counter_quiet"])

    def test_stillness_needs_a_sample_from_before_the_owners_timer_began(self):
        self.baseline()
        self.assertIn("ack_timeouts", self.record(cause="owner_recovery")["counter_quiet"])
        self.assertNotIn("counter_quiet", self.record(created=1, cause="owner_recovery"))

    def test_a_dump_has_the_modules_of_the_cables_and_a_redacted_one_not_their_serial_numbers(self):
        self.collect(self.failure())
        self.assertEqual([name for name in members(self.dumps()[0]) if name.endswith("/module")],
                         ["interfaces/eth0/module", "interfaces/eth1/module"])
        redacted = self.run_tool("dump", "--redact", "--config", "/mnt/config", "-o", "-").stdout
        self.assertNotIn("MT1234", str(members(self.file(redacted))))


class Evidence(ToolTest):
    def test_what_a_rise_counts_for(self):
        for rises, window, driver, expected in [
                ("rx_crc_errors +3", 60, "mlx5", None),
                ("rx_crc_errors +30", 60, "rxe", "bad_link"),
                ("rx_crc_errors +30", 900, "mlx5", None),
                ("symbol_error +900", 60, "mlx5", "bad_link"),
                ("symbol_error +900, link_downed +1", 60, "mlx5", None),
                ("symbol_error unknown (full)", 60, "mlx5", None),
                ("rx_corrected_bits_phy +90000000", 60, "mlx5", None),
                ("carrier_changes +2", 60, "mlx5", None),
                ("carrier_changes +4", 60, "mlx5", "bad_link"),
                ("rx_prio3_pause_duration +9000", 60, "mlx5", None),
                ("duplicate_request +1, rx_prio3_pause_duration +30000000", 60, "mlx5",
                 "congestion"),
                ("cnpHandled +9000000", 60, "irdma", "congestion"),
                ("cnpHandled +9000000", 60, "mlx5", None)]:
            saved = self.dump(record(established=11, counter_rises=rises, counter_window=window,
                                     driver=driver))
            report = self.json("show", "--from", saved, 1)
            is_open = report["verdict"] == "undetermined"
            first = report["diagnosis"]["candidates"][0] if is_open else report
            self.assertEqual({first["verdict"]} & {"bad_link", "congestion"}, {expected} - {None},
                             rises)
