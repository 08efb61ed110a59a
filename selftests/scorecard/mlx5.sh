#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The scorecard's faults on the stock mlx5 driver, with the adapter model.
# deps: mlx5 scorecard
# timeout: 3000

# shellcheck source=selftests/scorecard/lib.sh
source "${0%/*}/lib.sh"

# An old flap, under the connection, is harmless.
job_does() {
	pick 1 3
	job_start -p "$DEV_B" -n "$PICKED" -i $((RANDOM % 3)) -w -l "$@" || return
	((RANDOM % 4)) || flap
	job_go
	job_wait 'done' && failure_comes pid="$JOB_PID"
}

responder_refuses() {
	job_start -d "$DEV_B" -p "$DEV_A" -l "$1" && job_wait 'done' && failure_comes pid="$JOB_PID"
}

flap() {
	model down && model up && wait_for 60 model_is_active && pause 6
}

# traffic_meets ORDER [OPTION]...
traffic_meets() {
	job_start -p "$DEV_B" -l "${@:2}" traffic || return
	model_for_now "$1"
	failure_comes pid="$JOB_PID"
}

# With queries off, nothing is found until they are on again.
found_after_a_flap() {
	job_start -p "$DEV_B" -l traffic || return
	put "$PARAMETERS/query" 0
	model_for_now down
	job_wait error && model up && pause 6
	put "$PARAMETERS/query" 1
	failure_comes pid="$JOB_PID"
}

found_after_the_port_went_down() {
	put "$PARAMETERS/query" 0
	job_start -p "$DEV_B" -l retry && job_wait error || return
	model_for_now down
	wait_for 30 device_events_are "$DEV_A" 'port_err*' && pause 2
	put "$PARAMETERS/query" 1
	failure_comes pid="$JOB_PID"
}

ucx_meets_a_cut() {
	ucx_start -t tag_bw -s 4096 -n 100000000 || return
	defer kill -KILL "$CLIENT_PID" "$SERVER_PID"
	wait_for 240 records_find "$DEV_A/records" pid="$CLIENT_PID" type=RC state=RTS || return
	model_for_now cut
	failure_comes pid="$CLIENT_PID"
}

cut_adapter() {
	model_for_now cut
}

flap_and_read() {
	model down && model up && wait_for 60 model_is_active && nvme_read_once
}

traffic_outlives() {
	job_start -p "$DEV_B" -l traffic && "$1" && failure_comes pid="$JOB_PID"
}

remove_and_plug() {
	model_remove && model_plug
}

storage_faults() {
	ipoib_up
	hangable_disk_up
	nvme_target_up "$HUNG_DISK"
	fault 'mlx5, NVMe: a cut link' peer_went_silent nvme_meets cut_adapter
	fault 'mlx5, NVMe: a flap, and then a hung disk' slow_peer nvme_meets flap_and_read hang_disk
}

model_up adapters=2
companion_load
fault 'mlx5: the peer closes' peer_closed_first job_does retry
fault 'mlx5: the peer is killed' peer_process_died job_does killed
fault 'mlx5: the peer is killed, and its key goes first' peer_process_died job_does killed-key-first
fault 'mlx5: no receive' no_receive_posted job_does rnr
fault 'mlx5: a bad rkey' bad_rkey job_does rkey
fault 'mlx5: a bad rkey, at the responder' bad_rkey responder_refuses rkey
fault 'mlx5: a bad range, through DEVX' bad_rkey job_does -k devx -c range
fault 'mlx5: a revoked key' bad_rkey job_does dereg
fault 'mlx5: a bad lkey' bad_lkey job_does lkey
fault 'mlx5: no right to write' settings_mismatch job_does rights
fault 'mlx5: a small receive' receive_too_small job_does length
fault 'mlx5: an overrun' cq_overrun job_does overrun
fault 'mlx5: a cut link' peer_went_silent traffic_meets cut
fault 'mlx5: a cut link, through DEVX' peer_went_silent traffic_meets cut -k devx -c -s
fault 'mlx5: the port goes down' link_down traffic_meets down
fault 'mlx5: a flap that is found later' link_down found_after_a_flap
fault 'mlx5: the port goes down after the failure' peer_closed_first found_after_the_port_went_down
fault 'mlx5: UCX loses its link' peer_went_silent ucx_meets_a_cut
scoped storage_faults
fault 'mlx5: the adapter is removed' device_reset traffic_outlives remove_and_plug
fault 'mlx5: the firmware dies' device_fault traffic_outlives model_crash
