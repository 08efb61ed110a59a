# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Causes a fault, lets the collector do what it does unasked, and saves each side's dump for
# tool/tests/scorecard.py. Side A is the host that is judged. What does not matter comes from $RANDOM.

# shellcheck source=selftests/lib/lib.sh
source "${0%/*}/../lib/lib.sh"
# shellcheck source=selftests/lib/mlx5_model.sh
source "$SELFTESTS/lib/mlx5_model.sh"
# shellcheck source=selftests/lib/mlx5_users.sh
source "$SELFTESTS/lib/mlx5_users.sh"

FAULTS=${RESULTS:-$SCRATCH}/faults PICKED=0 NOISE=''
RANDOM=${SEED:=1}

# pick LOW HIGH: sets $PICKED.
pick() {
	PICKED=$(($1 + RANDOM % ($2 - $1 + 1)))
}

drop_everything() {
	link_drop meta protocol ip
}

drop_large() {
	pick 400 1000
	link_drop ip length gt "$PICKED"
}

drop_many() {
	pick 35 50
	link_drop meta protocol ip numgen random mod 100 lt "$PICKED"
}

limit_pings() {
	pick 2 10
	must nft -f - <<-EOF
		table inet rdma_qperr_noise {
			chain pings {
				type filter hook input priority 0
				icmp type echo-request limit rate over $PICKED/second drop
			}
		}
	EOF
	defer nft delete table inet rdma_qperr_noise
}

another_users_failure() {
	chmod a+rw /dev/infiniband/*
	if [[ $DEV_A == mlx5* ]]; then
		cp "$JOB" "$SCRATCH/noise"
		JOB=$SCRATCH/noise job_run lkey
	else
		# The name is "noise", in hex.
		fault_run uid=1000 name=6e6f697365 create request answered
	fi
}

add_noise() {
	pick 1 5
	NOISE=none
	if ((PICKED == 1)); then
		NOISE=another_users_failure
	elif ((PICKED == 2)) && [[ $DEV_A != mlx5* ]]; then
		NOISE=limit_pings
	fi
	[[ $NOISE == none ]] || "$NOISE"
}

# forget_records [PARAMETER=VALUE]...
forget_records() {
	if [[ -d /sys/module/rdma_qperr_mlx5 ]]; then
		companion_reload "$@"
	else
		qperr_reload "$@"
	fi
	rm -rf "${TOOL_RUN:?}"/* "$SCRATCH/dumps"
}

# With no PATH, the dumps skip the host's other programs, which no verdict uses.
save_dump() {
	PATH=/nonexistent expect "$TOOL" dump --config "$SCRATCH/config" dev "$1" -o "$2" >/dev/null
}

cause_and_save() {
	local folder=$FAULTS/${1//[^a-zA-Z0-9]/-}

	forget_records stall_after=3
	[[ $DEV_A == mlx5* ]] || port_up
	tool baseline
	add_noise
	"${@:3}" || return
	qperr_settle
	PATH=/nonexistent expect "$TOOL" collect --config "$SCRATCH/config"
	mkdir -p "$folder"
	printf '%s\n' "$1" "$2" "seed $SEED, noise $NOISE" >"$folder/truth"
	save_dump "$DEV_A" "$folder/a.tar.gz" && save_dump "$DEV_B" "$folder/b.tar.gz"
}

# fault NAME TRUTH[/CAUSE_AT_THE_PEER] SCENARIO...: the scenario leaves the fault in force.
# A file "only" among the results can hold a pattern for the names.
fault() {
	# shellcheck disable=SC2053 # it is a pattern
	[[ ! -s $FAULTS/../only || $1 == $(<"$FAULTS/../only") ]] || return 0
	check "$1" scoped cause_and_save "$@"
}

# failure_comes KEY=VALUE...: on side A.
failure_comes() {
	wait_for 150 records_find failures device="$DEV_A" "$@"
}

# process_meets FAULT STEP...: the fault comes at the step "pause".
process_meets() {
	pick 13 14
	fault_start timeout="$PICKED" retry=$((PICKED - 11)) "${@:2}"
	fault_paused && $1 && fault_resume && fault_finish
}

first_request_meets() {
	pick 8 200
	process_meets "$1" bare pause client.write="$PICKED" client.sign
}

stream_meets() {
	pick 2000 9000
	process_meets "$1" "${CONNECTED[@]}" client.exchange=64 pause client.stream="$PICKED"
}

process_does() {
	fault_run timeout=14 retry=3 "$@"
}

connected_process_does() {
	process_does "${CONNECTED[@]}" client.receive=64 client.exchange=64 "$@" client.sign
}

qperf_is_connected() {
	records_find "$DEV_B/records" owner=qperf state=RTS status=live &&
		records_find "$DEV_A/records" owner=qperf state=RTS status=live
}

# Its keys are newer than its QP, so its exit revokes them first.
qperf_server_is_killed() {
	require_command qperf
	MEETING_PORT=$((MEETING_PORT + 1))
	spawn qperf -lp "$MEETING_PORT" >"$SCRATCH/server.log" 2>&1
	SERVER_PID=$SPAWNED
	wait_for 120 server_listens || return
	pick 2 8
	spawn qperf -lp "$MEETING_PORT" -t 600 -m $((PICKED * 1024)) -cm1 "$ADDR_B" \
		rc_rdma_write_bw >"$SCRATCH/client.log" 2>&1
	wait_for 120 qperf_is_connected || return
	# Time itself is the noise here: the transfer has worked for a while.
	pause 2
	records_find "$DEV_B/records" owner=qperf && kill -KILL "${REC[pid]}"
	wait_for 60 records_find "$DEV_B/records" owner=qperf destroyed=yes
	failure_comes owner=qperf
}

# A disk that hangs at hang_disk, as $HUNG_DISK.
hangable_disk_up() {
	local loop

	require_command losetup dmsetup
	require_module loop dm_mod
	must truncate -s 16M "$SCRATCH/disk"
	loop=$(losetup -f --show "$SCRATCH/disk") || return
	defer losetup -d "$loop"
	must dmsetup create --noudevsync qperr --table "0 32768 linear $loop 0"
	defer poll_for 60 dmsetup remove --noudevsync qperr
	# shellcheck disable=SC2034 # for the scenarios
	HUNG_DISK=/dev/$(dmsetup info -c --noheadings -o blkdevname qperr)
}

hang_disk() {
	must dmsetup suspend --noudevsync --nolockfs qperr
	defer dmsetup resume --noudevsync qperr
}

# nvme_meets FAULT...: under a read, on a controller that also has idle queues.
nvme_meets() {
	local fault

	pick 1 2
	nvme_connect keep_alive_tmo=0 reconnect_delay=300 nr_io_queues="$PICKED"
	nvme_read_once
	pick 2 3
	nvme_io_timeout $((PICKED * 1000))
	for fault; do
		"$fault" || return
	done
	nvme_read_once 2>/dev/null &
	failure_comes owner=nvme_rdma queue=1 destroyed=yes
}

nvme_is_refused() {
	! nvme_try_connect "$@" 2>/dev/null || fail "it connected" || return
	failure_comes owner=nvme_rdma
}

host_is_not_allowed() {
	put_for_now "$NVMET_SUBSYSTEM/attr_allow_any_host" 0
	nvme_is_refused
}

tool_prepare
qperr_load
printf '%s\n' source_timeout=60 "directory=$SCRATCH/dumps" >"$SCRATCH/config"
