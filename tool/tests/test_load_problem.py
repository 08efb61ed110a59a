# SPDX-License-Identifier: GPL-2.0
"""What doctor says of a host's installation. The host is a mount namespace, with real kmod."""
import json
import os
import subprocess

from harness import ENVIRONMENT, TOOL, ToolTest

RELEASE, MACHINE = os.uname().release, os.uname().machine
MODULES = f"/lib/modules/{RELEASE}"
REBUILD = "sudo dkms remove rdma-qperr/1.2 && sudo dkms install rdma-qperr/1.2"
HOOK = "/etc/infiniband/rdma-qperr-hook"

# module FILE DESCRIPTION DEPENDS VERSION_OF_ib_register_client: as much of one as kmod reads.
HOST = r"""
set -e
for top in usr etc; do
    mkdir $top $top.work
    mount -t overlay -o lowerdir=/$top,upperdir=$top,workdir=$top.work overlay /$top
done
for folder in /sys /var /usr/src /usr/local /lib/modules /etc/infiniband /etc/udev; do
    mkdir -p $folder
    mount -t tmpfs tmpfs $folder
done
put() { mkdir -p "${1%/*}"; printf '%b\n' "$2" >"$1"; }
module() {
    mkdir -p "${1%/*}"
    printf '%s\n' '.section .modinfo' ".asciz \"description=$2\", \"depends=$3\"" \
        '.section __versions' ".quad $4" '1: .ascii "ib_register_client"' '.org 1b + 56' |
        as -o "$1"
}
symbols() { put "$1/Module.symvers" "$2\tib_register_client\tib_core\tEXPORT_SYMBOL"; }
see_keys() { put ./keys "$1"; mount --bind keys /proc/keys; }
mkdir -p /lib/modules/$(uname -r)
"""
SOURCE = "put /usr/src/rdma-qperr-1.2/dkms.conf ''\n"
HEADERS = f"put {MODULES}/build/Makefile ''; symbols {MODULES}/build 0x00000011\n"
OURS = f"{MODULES}/extra/rdma_qperr.ko"
OFED_CORE = f"module {MODULES}/extra/ib_core.ko '' mlx_compat 0\n"
LOCKED = "put /sys/kernel/security/lockdown 'none [integrity] confidentiality'\n"
SIGNED = f"""
openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj '/CN=Our key' \
    -keyout key -out certificate 2>/dev/null
openssl cms -sign -binary -nocerts -noattr -outform DER -signer certificate -inkey key \
    -in {OURS} -out signature
cat signature >>{OURS}
printf "$(printf 0000020000000000%08x $(stat -c %s signature) | sed 's/../\\\\x&/g')" >>{OURS}
echo '~Module signature appended~' >>{OURS}
"""


def installed(version=0x11, description="Flight recorder"):
    return SOURCE + HEADERS + f"module {OURS} '{description}' ib_core {version}\n"


class Installation(ToolTest):
    def setUp(self):
        super().setUp()
        if subprocess.run(["unshare", "-rm", "true"], capture_output=True).returncode:
            self.skipTest("needs user and mount namespaces")

    def checks(self, setup):
        script = f'mount -t tmpfs tmpfs "$1"; cd "$1"\n{HOST}{setup}\n' \
            '/sbin/depmod 2>/dev/null; exec "$0" -j doctor'
        done = subprocess.run(["unshare", "-rm", "bash", "-c", script, TOOL, self.folder],
                              capture_output=True, text=True, env=ENVIRONMENT)
        self.assertTrue(done.stdout, done.stderr)
        self.assertEqual(done.returncode, 1, done.stderr)
        return {check["check"]: f"{check['status']}: {check['detail']}"
                for check in json.loads(done.stdout)}

    def assertCause(self, setup, pattern):
        self.assertRegex(self.checks(setup)["module"],
                         f"^failed: rdma_qperr is not loaded{pattern}")

    def test_nothing_is_in_the_way(self):
        self.assertCause(installed(), "; run 'sudo modprobe rdma_qperr'$")

    def test_it_was_never_built(self):
        self.assertCause("", ": it is not installed")
        self.assertCause(SOURCE, ".*headers are missing; install linux-headers-.* rdma-qperr/1.2'")
        self.assertCause(SOURCE + HEADERS, ".*not built for .*'sudo dkms install rdma-qperr/1.2'")

    def test_a_stub(self):
        self.assertCause(installed(description="A stub: the kernel has no debugfs"),
                         f": it is a stub, because the kernel has no debugfs.*{REBUILD}")

    def test_symbols(self):
        tree = f"symbols /usr/src/ofa_kernel/{MACHINE}/{RELEASE} 0x00000022\n"
        self.assertCause(installed() + OFED_CORE + tree,
                         f".*differ from OFED's, such as ib_register_client.*{REBUILD}")
        self.assertCause(installed(0x22) + OFED_CORE + tree, "; run 'sudo modprobe")
        self.assertCause(installed() + OFED_CORE, ".*differ from OFED's; install OFED's headers")
        # OFED has been removed, but for its headers.
        self.assertCause(installed(0x22) + tree, ".*differ from this kernel's")

    def test_symbols_of_a_weakly_linked_ofed(self):
        self.assertCause(installed() + f"""
            module /lib/modules/older/extra/ib_core.ko '' mlx_compat 0
            mkdir {MODULES}/weak-updates
            ln -s /lib/modules/older/extra/ib_core.ko {MODULES}/weak-updates
            symbols /usr/src/ofa_kernel/older 0x00000022""", ".*differ from OFED's, such as")

    def test_secure_boot(self):
        key = "0123 I------ 1 perm 1f030000 0 0 asymmetri "
        self.assertCause(installed() + LOCKED, ": it is not signed.*Secure Boot")
        self.assertCause(installed() + "put /sys/module/module/parameters/sig_enforce Y",
                         ": it is not signed")
        self.assertCause(installed() + "put /sys/kernel/security/lockdown '[none] integrity'",
                         "; run 'sudo modprobe")
        signed = installed() + LOCKED + SIGNED
        self.assertCause(signed + f"see_keys '{key}Debian Secure Boot CA: 6c'",
                         r": its key \(Our key\) is not enrolled.*--import /var/lib/dkms/mok.pub")
        self.assertCause(signed + f"see_keys '{key}Our key: 6c'", "; run 'sudo modprobe")
        self.assertCause(signed + "see_keys ''; put /var/lib/shim-signed/mok/MOK.der ''",
                         ".*if 'sudo modprobe rdma_qperr' rejects the key.*MOK.der")

    def test_a_rule_that_udev_does_not_read(self):
        for version, folder, expected in ((239, "/usr/local/lib", "failed: .*does not look"),
                                          (239, "/etc", "ok: /etc"),
                                          (252, "/usr/local/lib", "ok: /usr/local")):
            checks = self.checks(f"""
                put {folder}/udev/rules.d/90-rdma-qperr-collect.rules ''
                put bin/udevadm '#!/bin/sh\\necho {version}'; chmod +x bin/*
                PATH=$PWD/bin:$PATH""")
            self.assertRegex(checks["rule"], "^" + expected)

    def test_openibd(self):
        settings = "put /etc/infiniband/openib.conf 'OPENIBD_PRE_STOP=\"/etc/my hook\"'\n"
        ours = settings + f"put {HOOK} ''\n"
        called = ours + f"put '/etc/my hook' '{HOOK} stop'\n"
        self.assertNotIn("openibd", self.checks(""))
        self.assertRegex(self.checks(settings)["openibd"], "^failed: .*with DKMS again")
        self.assertRegex(self.checks(ours + f"put '/etc/my hook' '# {HOOK} stop'")["openibd"],
                         f"^failed: .*add the line '{HOOK} stop' to /etc/my hook")
        self.assertRegex(self.checks(called)["openibd"], "^failed: .*chmod")
        self.assertNotIn("openibd", self.checks(called + "chmod +x '/etc/my hook'"))
