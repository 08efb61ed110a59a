# SPDX-License-Identifier: GPL-2.0
from harness import ToolTest


class Decode(ToolTest):
    def test_values(self):
        for words, key, value in [
                ("status 12", "name", "RETRY_EXC_ERR"), ("status 0xd", "status", 13),
                ("status IBV_WC_RNR_RETRY_EXC_ERR", "status", 13),
                ("status work request flushed error", "status", 5),
                ("event 3", "name", "QP_ACCESS_ERR"), ("event local catastrophic error", "event",
                                                       8),
                ("reject 8", "name", "INVALID_SERVICE_ID"), ("reject -111", "errno", 111),
                ("reject 0xffffff98", "errno", 104), ("syndrome 0x15", "status", 12),
                ("cqe 00000000 00008813 100004d2 0017e0d2", "lqpn", 1234),
                ("terminate 1/1/1", "title",
                 "iWARP TERMINATE: DDP tagged buffer error, out of bounds"),
                ("timeout 14", "budget_seconds", 0.536871), ("timeout 18 0", "budget_seconds",
                                                             1.073742),
                ("timeout 12", "rnr_timer_seconds", 0.00064), ("timeout 31", "rnr_timer_seconds",
                                                               0.49152),
                ("timeout 0", "rnr_timer_seconds", 0.65536)]:
            with self.subTest(words):
                self.assertEqual(self.json("decode", *words.split())[key], value)

    def test_codes_that_records_name(self):
        for words, title in [
                ("reject 7", "invalid communication instance"), ("reject 15", "traffic class"),
                ("reject 16", "hop limit"), ("reject 17", "packet rate"),
                ("reject 19", "alternate LID"), ("reject 29", "RNR retry count"),
                ("reject 30", "duplicate communication ID"), ("reject 31", "class version"),
                ("reject 32", "flow label"), ("reject invalid hop limit", "hop limit"),
                ("reject -110", "timed out"), ("reject -113", "no route to host"),
                ("terminate 0/1/4", "offset wraps"), ("terminate 0/0/255", "unspecified"),
                ("terminate 1/2/3", "sequence number"), ("terminate 2/0/1", "TCP connection lost")]:
            with self.subTest(words):
                self.assertIn(title, self.json("decode", *words.split())["title"])

    def test_nothing_is_guessed(self):
        for words in ("status 24", "status maybe", "event 99", "reject 999", "syndrome 0x41",
                      "cqe 1234", "cqe " + "0" * 32, "terminate 1/2", "timeout 32"):
            self.assertRefuses("is not", "decode", *words.split())
        self.assertRefuses("KIND is", "decode", "colour", "1", status=2)
