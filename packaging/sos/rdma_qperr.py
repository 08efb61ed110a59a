# SPDX-License-Identifier: GPL-2.0
from sos.report.plugins import DebianPlugin, Plugin, RedHatPlugin, UbuntuPlugin


# sos 4.0 never loads a plugin that is only an IndependentPlugin.
class RdmaQperr(Plugin, RedHatPlugin, DebianPlugin, UbuntuPlugin):
    short_desc = "Flight recorder for RDMA queue pairs"
    plugin_name = "rdma_qperr"
    profiles = ("hardware", "network", "storage")
    commands = ("rdma-qperr",)

    def setup(self) -> None:
        self.add_copy_spec("/etc/rdma-qperr.conf")
        # The tail of an archive is of no use.
        self.add_copy_spec(["/var/lib/rdma-qperr/*.tar.gz", "/run/rdma-qperr/pending/*.tar.gz"],
                           sizelimit=100, tailit=False)
        self.add_cmd_output(["rdma-qperr doctor", "rdma-qperr incidents", "rdma-qperr -d list"])
        self.add_journal(units="rdma-qperr-collect")
