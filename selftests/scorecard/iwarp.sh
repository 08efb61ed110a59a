#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The scorecard's faults on siw.
# deps: mlx5 scorecard
# timeout: 3000

# shellcheck source=selftests/scorecard/lib.sh
source "${0%/*}/lib.sh"

fabric_up siw
fault 'siw: no receive' no_receive_posted connected_process_does client.send=64
fault 'siw: a small receive' receive_too_small \
	connected_process_does server.receive=16 client.send=512
fault 'siw: a bad rkey' bad_rkey connected_process_does client.bad_rkey=64
fault 'siw: past the region' bad_rkey connected_process_does client.past_the_end=64
fault 'siw: no listener' no_listener process_does create request answered
fault 'siw: refused' refused_by_peer process_does listen create request reject answered
hangable_disk_up
nvme_target_up "$HUNG_DISK"
fault 'siw, NVMe: a wrong NQN' refused_by_peer nvme_is_refused "nqn=$NVME_NQN-$RANDOM"
fault 'siw, NVMe: a hung disk' slow_peer nvme_meets hang_disk
fault 'siw, NVMe: a cut link' peer_went_silent nvme_meets drop_everything
fault 'siw, NVMe: a firewall' rdma_blocked nvme_meets link_cut
