# SPDX-License-Identifier: GPL-2.0
import re
from pathlib import Path

from sos.report.plugins import DebianPlugin, Plugin, RedHatPlugin, UbuntuPlugin

CONFIG = "/etc/rdma-qperr.conf"
DIRECTORY = re.compile(r"""^\s*directory\s*=\s*["']?(/.*?)["']?\s*(?:\s#.*)?$""", re.I | re.M)


# sos 4.0 never loads a plugin that is only an IndependentPlugin.
class RdmaQperr(Plugin, RedHatPlugin, DebianPlugin, UbuntuPlugin):
    short_desc = "Flight recorder for RDMA queue pairs"
    plugin_name = "rdma_qperr"
    profiles = ("hardware", "network", "storage")
    commands = ("rdma-qperr",)

    def setup(self) -> None:
        config = Path(CONFIG)
        text = config.read_text(encoding="utf-8-sig", errors="replace") if config.exists() else ""
        folders = {"/var/lib/rdma-qperr", "/run/rdma-qperr/pending", *DIRECTORY.findall(text)}
        self.add_copy_spec(CONFIG)
        # The tail of an archive is of no use.
        self.add_copy_spec([folder + "/qperr-*.tar.gz" for folder in sorted(folders)],
                           sizelimit=100, tailit=False)
        self.add_cmd_output(["rdma-qperr doctor", "rdma-qperr incidents", "rdma-qperr -d list"])
        self.add_journal(units="rdma-qperr-collect")
        self.add_journal(identifier="rdma-qperr")
