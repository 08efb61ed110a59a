# SPDX-License-Identifier: GPL-2.0
"""Made-up reports of a process's end, and all that must be read from each."""
PROCESS = dict(death="process")
KERNEL = "Mar  1 04:05:06 gpu3 kernel: "

DEATHS = [
    ("srun: error: gpu3: task 17: Segmentation fault (core dumped)",
     [dict(PROCESS, host="gpu3", rank=17, signal=11)]),
    ("srun: error: gpu3: task 17: Out Of Memory",
     [dict(death="memory", host="gpu3", rank=17, signal=9)]),
    ("srun: error: gpu[08-09,11],big1: tasks 0-7,9: Exited with exit code 1",
     [dict(PROCESS, host=host, exit_code=1) for host in ("gpu08", "gpu09", "gpu11", "big1")]),
    ("srun: error: Node failure on gpu3", [dict(death="node", host="gpu3")]),
    ("slurmstepd: error: *** JOB 812 ON gpu1 CANCELLED AT 2026-03-01T04:05:06 ***",
     [dict(death="cancelled", job="812")]),
    ("0: slurmstepd: error: *** STEP 812.0 ON gpu1 CANCELLED AT 2026-03-01T04:05:06 DUE TO TIME "
     "LIMIT ***", [dict(death="cancelled", job="812.0")]),
    ("mpirun noticed that process rank 3 with PID 0 on node gpu3 exited on\nsignal 11 (Segm",
     [dict(PROCESS, host="gpu3", rank=3, signal=11)]),
    ("mpirun has exited due to process rank 2 with PID 77 on\nnode gpu3 exiting improperly.",
     [dict(PROCESS, host="gpu3", rank=2, pid=77)]),
    ("=   RANK 1 PID 650 RUNNING AT gpu3\n=   KILLED BY SIGNAL: 9 (Killed)",
     [dict(PROCESS, host="gpu3", rank=1, pid=650, signal=9)]),
    ("=   PID 650 RUNNING AT gpu3\n=   EXIT CODE: 139",
     [dict(PROCESS, host="gpu3", pid=650, signal=11, exit_code=139)]),
    ("gpu3: E0301 04:05:06.250000 50 api.py:869] failed (exitcode: -11) local_rank: 5 (pid: 71) of",
     [dict(PROCESS, host="gpu3", local_rank=5, pid=71, signal=11)]),
    ("2: [0]:\n2:   time      : 2026-03-01_04:05:06\n2:   host      : gpu3.example.org\n"
     "2:   rank      : 21 (local_rank: 5)\n2:   exitcode  : 1 (pid: 71)\n",
     [dict(PROCESS, host="gpu3.example.org", rank=21, local_rank=5, pid=71, exit_code=1)]),
    ("4: [gpu3:71 :0:71] Caught signal 11 (Segmentation fault: address not mapped)",
     [dict(PROCESS, host="gpu3", rank=4, pid=71, signal=11)]),
    ("[gpu3:00071] Signal: Bus error (7)", [dict(PROCESS, host="gpu3", pid=71, signal=7)]),
    (KERNEL + "python3[71]: segfault at 0 ip 00007f0000001000 sp 00007ffc00001000 error 4",
     [dict(PROCESS, host="gpu3", pid=71, signal=11)]),
    (KERNEL + "traps: app[71] general protection fault ip:401000 sp:7ffc00001000 error:0",
     [dict(PROCESS, host="gpu3", pid=71, signal=11)]),
    (KERNEL + "traps: app[71] trap invalid opcode ip:401000",
     [dict(PROCESS, host="gpu3", pid=71, signal=4)]),
    (KERNEL + "traps: app[71] trap divide error ip:401000",
     [dict(PROCESS, host="gpu3", pid=71, signal=8)]),
    (KERNEL + "Memory cgroup out of memory: Killed process 71 (python3) total-vm:900kB",
     [dict(death="memory", host="gpu3", pid=71, signal=9)]),
]
