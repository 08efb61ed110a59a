# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Faults with a known cause, for the scorecard. Each leaves $SUBJECT, a QP on side A, failed,
# and the fault in force. Their parameters come from $RANDOM.
# shellcheck disable=SC2034 # for the scorecard

SUBJECT=''

# pick LOW HIGH: sets $PICKED.
pick() {
	PICKED=$(($1 + RANDOM % ($2 - $1 + 1)))
}

drop_everything() {
	link_drop meta protocol ip
}

drop_large() {
	pick 400 1000
	link_drop "$@" ip length gt "$PICKED"
}

drop_many() {
	pick 35 50
	link_drop meta protocol ip numgen random mod 100 lt "$PICKED"
}

# process_meets FAULT STEP...: the fault comes at the step "pause".
process_meets() {
	pick 13 14
	fault_start timeout="$PICKED" retry=$((PICKED - 11)) "${@:2}"
	fault_paused && $1 && fault_resume && fault_finish
	SUBJECT=${SAW[client.qpn]}
}

# first_request_meets FAULT
first_request_meets() {
	pick 8 200
	process_meets "$1" bare pause client.write="$PICKED" client.sign
}

# stream_meets FAULT
stream_meets() {
	pick 2000 9000
	process_meets "$1" "${CONNECTED[@]}" client.exchange=64 pause client.stream="$PICKED"
}

# process_does STEP...
process_does() {
	fault_run timeout=14 retry=3 "$@"
	SUBJECT=${SAW[client.qpn]}
}

# connected_process_does STEP...
connected_process_does() {
	process_does "${CONNECTED[@]}" client.receive=64 client.exchange=64 "$@" client.sign
}

ulp_writes_and_fails() {
	ulp post write 1 && ulp poll 1 && [[ $ULP_REPLY != 0:* ]]
}

# ulp_meets FAULT [WRITES_BEFORE]
ulp_meets() {
	pick 13 14
	ulp_connect 1 1 timeout="$PICKED" retry=1
	SUBJECT=$ULP_QPN
	(($# == 1)) || { ulp post write "$2" && ulp poll "$2"; }
	$1
	wait_for 60 ulp_writes_and_fails
	ulp destroy
}

# ulp_does KIND [SETTING=VALUE]...
ulp_does() {
	ulp_connect 1 1 "${@:2}"
	SUBJECT=$ULP_QPN
	ulp post "$1" 1 && ulp poll 1
}

# Of the latest QP with that owner to fail for that cause.
find_subject() {
	wait_for 150 records_find failures device="$DEV_A" "$@" && SUBJECT=${REC[qpn]}
}

# nvme_meets FAULT
nvme_meets() {
	nvme_connect keep_alive_tmo=0 reconnect_delay=300
	nvme_io_timeout 2000
	$1
	defer link_restore
	nvme_read_once 2>/dev/null &
	find_subject owner=nvme_rdma queue=1 destroyed=yes
}

nvme_target_stops() {
	nvme_connect keep_alive_tmo=30 reconnect_delay=300
	must rm "$NVMET_PORT/subsystems/$NVME_NQN"
	defer ln -s "$NVMET_SUBSYSTEM" "$NVMET_PORT/subsystems/"
	find_subject owner=nvme_rdma queue=1 destroyed=yes
}

nvme_finds_no_listener() {
	pick 5000 6000
	nvme_connect_refused "$PICKED"
	find_subject owner=nvme_rdma
}

connect_meets_silence() {
	drop_everything
	process_does create request answered
}

ulp_overruns() {
	pick 3 6
	ulp_connect 1 1 cq_depth="$PICKED" handlers=1
	wait_for 30 file_is /sys/module/rdma_qperr/hooks/callbacks 'attached*'
	ulp post write 14
	find_subject cause=event_cq_err
}

# rxe cannot have this fault, so the event is injected.
device_dies() {
	ulp_connect 1 1
	ulp event 8
	find_subject cause=event_device_fatal
}

# Newer rxe gives no status for a bad lkey, so this runs on the adapter model.
lkey_is_wrong() {
	model_up
	companion_load
	ulp_does bad_lkey
	find_subject syndrome=0x04
}

# After rxe has lost its link, it cannot connect again until it is added again.
lose_the_link() {
	defer renew_devices
	port_down
	wait_for 30 device_events_are "$DEV_A" 'port_err*'
}

renew_devices() {
	port_up
	device_remove "$DEV_A" && rdma link add "$DEV_A" type rxe netdev "$NETDEV_A"
	wait_for 20 file_is "/sys/class/infiniband/$DEV_A/ports/1/state" '*ACTIVE'
}
