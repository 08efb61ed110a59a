# SPDX-License-Identifier: GPL-2.0
"""A simulated job that a fault brings down, and what its hosts would write. No RDMA runs here."""
import datetime
import heapq
import json
import zlib

from harness import EPOCH, dump_of, record

FAULTS = ("silent", "port", "local_error", "crash", "kill", "stop", "path", "everything")
FORMS = ("logs", "one_log", "journal", "dumps", "mixed")
START = 50000
STATUSES = {12: ("wc_retry_exc_err", 129), 13: ("wc_rnr_retry_exc_err", 135),
            4: ("wc_loc_prot_err", 81), 5: (None, 249)}
SIGNALS = {6: "Aborted (core dumped)", 9: "Killed", 11: "Segmentation fault (core dumped)",
           15: "Terminated"}
SHAPES = {
    "ring": lambda host, size: [(host + 1) % size],
    "both_ways": lambda host, size: [(host + 1) % size, (host - 1) % size],
    "tree": lambda host, size: [peer for peer in ((host - 1) // 2, 2 * host + 1, 2 * host + 2)
                                if 0 <= peer < size],
    "mesh": lambda host, size: [(host + step) % size for step in (1, -1, 2, -2, 5, -5)],
}


def name(host):
    return f"node{host}"


def address(host, network=10):
    return f"{network}.{host >> 16}.{host >> 8 & 255}.{host & 255}"


def wall(seconds):
    return EPOCH + datetime.timedelta(seconds=seconds)


def journal_entry(host, text, seconds):
    keys, events = text.split("events:\n")
    fields = dict(line.split(": ", 1) for line in keys.splitlines()[1:])
    kind = ("failure" if fields["status"] == "failed" else
            "stall" if "stall_id" in fields else "crash")
    fields.update(kind=kind, load_id=f"{zlib.crc32(host.encode()):08x}",
                  events="; ".join(line.strip() for line in events.splitlines()))
    return json.dumps({"_HOSTNAME": host, "MESSAGE": text.split("\n")[0],
                       "__REALTIME_TIMESTAMP": f"{wall(seconds).timestamp() * 1e6:.0f}",
                       **{f"RDMA_QPERR_{key.upper()}": value for key, value in fields.items()}})


class Job:
    """One rank on each host. `chance` decides all that is not given."""

    def __init__(self, chance, fault, size=None, shape=None, skew=None, missing=None, noise=None,
                 launcher=None):
        def given(value, choices):
            return chance.choice(choices) if value is None else value

        self.chance, self.fault = chance, fault
        self.size = given(size, (6, 8, 12, 16, 24, 32))
        self.shape = given(shape, list(SHAPES))
        self.timeout = chance.choice((16, 18, 19))
        self.retry = 14 * 4.096e-6 * 2 ** self.timeout  # as on mlx5
        self.launcher = given(launcher, (False, True))
        self.skew = given(skew, (0.01, 0.5, 2, 10, 30))
        hosts = range(self.size)
        self.skews = [chance.uniform(-self.skew, self.skew) for _ in hosts]
        self.boots = [chance.uniform(1000, 40000) for _ in hosts]
        self.sends_to = [sorted(set(SHAPES[self.shape](host, self.size)) - {host})
                         for host in hosts]
        self.hears_from = [[] for _ in hosts]
        for host in hosts:
            for peer in self.sends_to[host]:
                self.hears_from[peer].append(host)
        self.culprit = chance.randrange(self.size)
        self.partner = chance.choice(self.sends_to[self.culprit])
        self.errors, self.ends = [{} for _ in hosts], {}
        self.play()
        # Something must be left that points at the culprit.
        needed = {self.culprit, self.partner, chance.choice(self.hears_from[self.culprit])}
        share = given(missing, (0, 0, 0.1, 0.2))
        self.present = [host for host in hosts if host in needed or chance.random() >= share]
        if fault == "silent":
            self.present.remove(self.culprit)
        self.unrelated = {
            chance.choice(self.present): (START + chance.choice((-3000, -900, -20, 20, 900)),
                                          chance.choice(("local_error", "complaint", "flap")))
            for _ in range(given(noise, (0, 1, 3)))}

    def play(self):
        def later(time, action, *words):
            heapq.heappush(agenda, (time, action.__name__, words, action))

        def unanswered(time, host, peer, status=12):
            later(time + self.retry * self.chance.uniform(1, 1.1), complain, host, peer, status)

        def complain(time, host, peer, status):
            if host not in self.ends:
                self.errors[host].setdefault(peer, (time, status))
                if self.fault != "stop":
                    later(time + self.chance.uniform(0.5, 3), end, host, self.chance.choice((0, 6)))

        def end(time, host, signal):
            if host in self.ends:
                return
            if self.launcher and signal is not None and not launcher_knows:
                launcher_knows.append(True)
                for other in range(self.size):
                    later(time + patience + self.chance.uniform(0, 0.1), end, other, 15)
            self.ends[host] = time, signal
            for sender in self.hears_from[host]:
                unanswered(time, sender, host)

        agenda, launcher_knows, culprit = [], [], self.culprit
        patience = self.chance.choice((1, 60))
        cut = {"port": [(culprit, peer) for peer in self.sends_to[culprit]] +
                       [(peer, culprit) for peer in self.hears_from[culprit]],
               "path": [(culprit, self.partner), (self.partner, culprit)],
               "stop": [(peer, culprit) for peer in self.hears_from[culprit]],
               "everything": [(host, peer) for host in range(self.size)
                              for peer in self.sends_to[host]]}
        for host, peer in cut.get(self.fault, []):
            if peer in self.sends_to[host]:
                unanswered(START, host, peer, 13 if self.fault == "stop" else 12)
        if self.fault == "local_error":
            later(START, complain, culprit, self.partner, 4)
        if self.fault in ("silent", "crash", "kill"):
            later(START, end, culprit, {"silent": None, "crash": 11, "kill": 9}[self.fault])
        if self.fault == "cancelled":
            signal = self.chance.choice((9, 15))
            for host in range(self.size):
                later(START + self.chance.uniform(0, 0.1), end, host, signal)
        while agenda:
            time, _, words, action = heapq.heappop(agenda)
            action(time, *words)
        self.last = max([START + self.retry * 2] + [time for time, _ in self.ends.values()])

    def nccl(self, host, time, text, pid=None):
        return time, (f"[{wall(time + self.skews[host]):%Y-%m-%d %H:%M:%S}] {name(host)}:"
                      f"{pid or 4000 + host}:9 [0] {text}")

    def completion(self, host, time, peer, status, pid=None):
        return self.nccl(
            host, time, "transport/net_ib.cc:1700 NCCL WARN NET/IB: Got completion from peer "
            f"{address(peer, 172)}<4711> with status={status} opcode=0 len=0 vendor err "
            f"{STATUSES[status][1]} (Send) localGid ::ffff:{address(host)} "
            f"remoteGids::ffff:{address(peer)} hca mlx5_0", pid)

    def port_event(self, host, time, event):
        return self.nccl(host, time, "transport/net_ib.cc:100 NCCL WARN NET/IB : mlx5_0:1 Got "
                         f"async event : port {event}")

    def log(self, host):
        """Its lines, each with its true time."""
        lines = [self.completion(host, time, peer, status)
                 for peer, (time, status) in self.errors[host].items()]
        lines += [self.completion(host, time + 0.001, peer, 5)
                  for peer, (time, _) in self.errors[host].items()]
        lines.append(self.nccl(host, START - 4000, "NCCL INFO NET/IB : Using [0]mlx5_0:1/RoCE "
                               f"[RO]; OOB eth0:{address(host, 172)}<0>"))
        # Not every program logs its port's events.
        if self.fault == "port" and host == self.culprit and self.timeout != 18:
            lines.append(self.port_event(host, START, "error"))
        time, what = self.unrelated.get(host, (0, None))
        if what == "flap":
            lines += [self.port_event(host, time - 1000, "error"),
                      self.port_event(host, time - 998, "active")]
        elif what:
            status = 4 if what == "local_error" else 12
            lines.append(self.completion(host, time, 60000 + host, status, 77))
        return sorted(lines)

    def launcher_log(self):
        return [(time + 0.2, f"srun: error: {name(host)}: task {host}: "
                 f"{SIGNALS.get(signal, 'Exited with exit code 1')}")
                for host, (time, signal) in self.ends.items()
                if signal is not None and self.launcher]

    def qp(self, host, peer, events=(), **keys):
        times = {key: value - START + self.boots[host] for key, value in
                 {"created": START - 600, **keys}.items()
                 if key in ("created", "failed", "teardown", "signalled", "stalled")}
        origin = times.get("failed") or times.get("teardown") or times["created"]
        return record(
            events=[(times["created"] + 0.05 - origin, "modify RTR"), *events],
            skew=START - self.boots[host] + self.skews[host],
            **{**dict(qpn=100 + peer, id=peer + 1, peer_qpn=100 + host, owner="train",
                      pid=4000 + host, owner_type="process", job="4711", rank=host,
                      local_addr=None, peer_addr=None,
                      local_gid=f"::ffff:{address(host)}", peer_gid=f"::ffff:{address(peer)}",
                      sq_psn=0, rq_psn=0, timeout=self.timeout, status="live", state="RTS"),
               **keys, **times})

    def record_of(self, host, peer):
        keys, events = {}, []
        time, signal = self.ends.get(host, (None, None))
        if time:
            keys.update(status="closed", teardown=time + 0.01)
        if signal:
            keys.update(exit_signal=signal, signalled=time, crash_id=1)
        if self.fault == "stop" and host == self.culprit:
            keys.update(process="stopped")
        failed, status = self.errors[host].get(peer, (None, None))
        if status == 13:
            keys.update(stalled=START, stall_id=peer + 1)
        elif status:
            keys.update(status="failed", failed=failed, wc_status=status, cause=STATUSES[status][0],
                        reason=f"status {status}")
            if self.fault == "port" and host == self.culprit:
                events.append((START - failed, "port_err port 1"))
        return self.qp(host, peer, events, **keys)

    def records(self, host):
        texts = [self.record_of(host, peer)
                 for peer in sorted({*self.sends_to[host], *self.hears_from[host]})]
        time, what = self.unrelated.get(host, (0, None))
        if what in ("local_error", "complaint"):
            status = 4 if what == "local_error" else 12
            texts.append(self.qp(host, 60000 + host, status="failed", created=time - 50,
                                 failed=time, wc_status=status, cause=STATUSES[status][0], pid=77,
                                 job="99", rank=0))
        return texts

    def journal(self, host):
        return [journal_entry(name(host), text, self.last + self.skews[host])
                for text in self.records(host)
                if "\nstatus: failed" in text or "stall_id" in text or
                "crash_id" in text and "exit_signal: 15" not in text]

    def dump(self, host):
        taken = wall(self.last + 5 + self.skews[host])
        return dump_of(self.records(host), manifest=(
            f"dump_format: 1\nhost: {name(host)}\nload_id: {zlib.crc32(name(host).encode()):08x}\n"
            f"taken_at: {taken:%Y-%m-%dT%H:%M:%S.%fZ}\n"))

    def write(self, folder, form):
        def put(file, lines):
            (folder / file).write_text("".join(line + "\n" for line in lines))

        folder.mkdir(parents=True)
        shared = self.launcher_log() if form in ("logs", "one_log", "mixed") else []
        for host in self.present:
            own = self.chance.choice(("logs", "journal", "dumps")) if form == "mixed" else form
            if own == "one_log":
                shared += self.log(host)
            elif own == "logs":
                put(f"{host}.log", [line for _, line in self.log(host)])
            elif own == "journal":
                put(f"{host}.json", self.journal(host))
            else:
                (folder / f"{host}.tar.gz").write_bytes(self.dump(host))
        if shared or form == "one_log":
            put("job.out", [line for _, line in sorted(shared)])
        return folder

    def hosts_named(self, suspect):
        return {host for host in range(self.size) for key in ("", "peer_")
                if suspect.get(key + "host") == name(host) or
                suspect.get(key + "address") in (address(host), address(host, 172))}

    def is_right(self, suspects):
        if self.fault in ("everything", "cancelled"):
            return not suspects
        if not suspects or (suspects[0]["kind"] == "path") != (self.fault == "path"):
            return False
        return self.hosts_named(suspects[0]) == (
            {self.culprit, self.partner} if self.fault == "path" else {self.culprit})

    def is_unjust(self, suspects):
        return any(each["confidence"] == "certain" and not self.is_right([each])
                   for each in suspects)

    def __str__(self):
        return (f"{self.fault} at {self.culprit} (partner {self.partner}), {self.shape} of "
                f"{self.size}, {len(self.present)} present, skew {self.skew}, "
                f"retry {self.retry:.0f}, launcher {self.launcher}, unrelated {self.unrelated}")
