#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A host is given names and addresses of its own. Its redacted dump has none of them.

# shellcheck source=selftests/lib/lib.sh
source "${0%/*}/lib/lib.sh"

NVME_NQN=walrus-pool7 NVMET_SUBSYSTEM=${NVMET_SUBSYSTEM%/*}/walrus-pool7
NFS_MOUNT=$SCRATCH/pelican
ADDR_A=10.93.71.5 ADDR_B=10.93.71.6 MAC_A=0c:42:a1:5e:07:3a MAC_B=0c:42:a1:5e:07:3b
CGROUPS=$SCRATCH/cgroups JOB=$SCRATCH/cgroups/user-mallard/job_ocelot

# Each is in the plain dump.
PLANTED=(walrus pelican mallard ocelot quokka narwhal ibex-corp gazelle heron lemur marmot :yak
	10.93.71 0a5d:4705 5e:07:3a 5e:7:3c 0c42a15e073c fe5e:073a fe5e:73 fd17:9c qperr_a)

plant_names() {
	require_module bridge
	put_for_now /proc/sys/kernel/hostname narwhal3.ibex-corp.example
	must ip link add br-gazelle type bridge
	defer ip link delete br-gazelle
	must ip link add enx0c42a15e073c address 0c:42:a1:5e:07:3c type veth peer name veth0
	defer ip link delete veth0
	must ip -batch - <<-EOF
		link set enx0c42a15e073c master br-gazelle alias heron up
		link set veth0 up
		link set br-gazelle up
		address add fd17:9c::5/64 dev br-gazelle nodad
		address add 10.93.72.1/24 dev br-gazelle label br-gazelle:yak
	EOF
	must mkdir "$CGROUPS"
	must mount -t cgroup2 none "$CGROUPS"
	defer umount "$CGROUPS"
	must mkdir -p "$JOB"
	defer rmdir "$JOB" "${JOB%/*}"
}

# A job whose connection is refused, and which lives on.
start_job() {
	must cp "$FAULT" "$SCRATCH/quokka"
	must put "$JOB/cgroup.procs" $BASHPID
	FAULT=$SCRATCH/quokka fault_start create request answered pause=lemur
	must put "$CGROUPS/cgroup.procs" $BASHPID
	fault_paused lemur
}

collect() {
	qperr_settle
	tool collect --config "$SCRATCH/config"
}

everything_in() {
	tar -tvf "$1"
	tar -xOf "$1"
}

nothing_planted_is_left() {
	local name

	everything_in "$SCRATCH/plain.tar.gz" >"$SCRATCH/plain"
	everything_in "$SCRATCH/public.tar.gz" >"$SCRATCH/public"
	for name in "${PLANTED[@]}" "$(<"$STATS/load_id")"; do
		expect grep -qiF "$name" "$SCRATCH/plain"
		expect_not grep -iF "$name" "$SCRATCH/public"
	done
}

# contents plain|public MEMBER...
contents() {
	tar -xOf "$SCRATCH/$1.tar.gz" --wildcards "${@:2}"
}

# The keys whose values differ between the two dumps.
changed_keys() {
	diff <(contents plain '*/failures' '*/others') <(contents public '*/failures' '*/others') |
		sed -nE 's/^> (\w+): .*/\1/p' | sort -u | xargs
}

all_else_stays() {
	local member plain

	expect_equal "the number of files" "$(tar -tf "$SCRATCH/public.tar.gz" | wc -l)" \
		"$(tar -tf "$SCRATCH/plain.tar.gz" | wc -l)"
	expect_equal "the keys that changed" "$(changed_keys)" "cgroup cmdline interface local_addr \
local_gid netdev nfs_mount nvme_subsystem owner peer_addr peer_gid teardown_by"
	expect_not grep '^[a-z_]*: name-' <(contents public '*/manifest')
	for member in '*/devices/*/counters' '*/statistics' '*/driver'; do
		expect diff <(contents plain "$member") <(contents public "$member")
	done
	tool -j list --from "$SCRATCH/plain.tar.gz"
	plain=$(jq -c 'map([.id, .cause, .verdict])' <<<"$ANSWER")
	tool -j list --from "$SCRATCH/public.tar.gz"
	expect_equal "the verdicts" "$(jq -c 'map([.id, .cause, .verdict])' <<<"$ANSWER")" "$plain"
}

tool_prepare
plant_names
fabric_up rxe
qperr_load
nvme_target_up
nvme_connect hostnqn=nqn.2020-01.example:marmot hostid=5d1c0a9e-7b34-4f62-9a11-c3e8f0b7d264
nfs_server_up
nfs_mount
printf '%s\n' "directory=$SCRATCH/dumps" source_timeout=60 quiet=1h >"$SCRATCH/config"
nvme_connect_refused 4421
collect
start_job
collect
must cp "$SCRATCH"/dumps/*.tar.gz "$SCRATCH/plain.tar.gz"
tool dump --from "$SCRATCH/plain.tar.gz" --redact -o "$SCRATCH/public.tar.gz"
check "no planted name or address is left" nothing_planted_is_left
check "counters, the other keys and the verdicts stay" all_else_stays
