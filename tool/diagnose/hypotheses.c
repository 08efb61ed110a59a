// SPDX-License-Identifier: GPL-2.0
#include "diagnose/hypotheses.h"

#define RULES(...)                     \
	.rules = (const struct rule[]) \
	{                              \
		__VA_ARGS__,           \
		{                      \
		}                      \
	}
#define RULED_OUT_BY(...)                          \
	.ruled_out_by = (const struct condition[]) \
	{                                          \
		__VA_ARGS__,                       \
		{                                  \
		}                                  \
	}

const char probe_check[] = "rdma-qperr probe @QP";
const char merge_check[] =
	"rdma-qperr dump -o here.tar.gz  # and on @PEER; then: rdma-qperr merge *.tar.gz";

/* A rule is: name, precedence, confidence, { { all of }, { none of } }, and any candidates. */
/* clang-format off */
const struct hypothesis hypotheses[HYPOTHESES] = {
	[HYP_NEVER_REACHED_PEER] = {
		"never_reached_peer", CLASS_PATH,
		"nothing ever got through: check the address, GID, VLAN, P_Key and firewall",
		"ip route get @PEER; ibv_devinfo -v -d @DEV | grep GID; nft list ruleset",
		SETTLED_BY_PROBE,
		RULES({ "request_unanswered", BY_UNANSWERED_REQUEST, LIKELY,
			{ { REQUEST_UNANSWERED }, { PROBE_LOST_SOME } } },
		      { "never_acknowledged", BY_NO_ARRIVAL, LIKELY,
			{ { SILENCE, NEVER_ACKNOWLEDGED, PROBE_UNANSWERED }, { REACHED_PEER } } },
		      { "nothing_arrived", BY_NO_ARRIVAL, LIKELY,
			{ { SILENCE, NOTHING_ARRIVED, PROBE_UNANSWERED },
			  { PEER_IGNORES_PING, SEQUENCE_ERRORS } } },
		      { "only_pings_arrive", BY_NO_ARRIVAL, LIKELY,
			{ { SILENCE, NOTHING_ARRIVED, PEER_WAS_THERE, PROBE_ANSWERED },
			  { SEQUENCE_ERRORS } } }),
		RULED_OUT_BY({ { REACHED_PEER } }),
		.doubted_by = { REACHED_PEER, PROBE_ANSWERED },
	},
	[HYP_PEER_WENT_SILENT] = {
		"peer_went_silent", CLASS_PATH,
		"it worked, and then nothing came back",
		"traceroute -n @PEER",
		SETTLED_BY_PEER_RECORD,
		RULES({ "peer_port_down", BY_DEAD_PATH, LIKELY,
			{ { SILENCE, REACHED_PEER, PEER_PORT_WENT_DOWN } } },
		      { "neighbour_gone", BY_DEAD_PATH, LIKELY,
			{ { SILENCE, REACHED_PEER, NEIGHBOUR_FAILED, PROBE_UNANSWERED } } },
		      { "path_dead", BY_DEAD_PATH, LIKELY,
			{ { SILENCE, REACHED_PEER, PEER_WAS_THERE, PROBE_UNANSWERED },
			  { PEER_IGNORES_PING, SEQUENCE_ERRORS, PEER_HEARD_DISCONNECT } } }),
		RULED_OUT_BY({ { NOTHING_ARRIVED }, { REACHED_PEER } },
			     { { NEVER_ACKNOWLEDGED }, { REACHED_PEER } }),
		.doubted_by = { PROBE_ANSWERED, SEQUENCE_ERRORS, PEER_HEARD_DISCONNECT },
	},
	[HYP_MTU_BLACK_HOLE] = {
		"mtu_black_hole", CLASS_PATH,
		"small packets pass, and full-size ones do not",
		"tracepath -n @PEER; ip link show @IF",
		SETTLED_BY_PROBE,
		RULES({ "mtu_of_interface", BY_PACKET_SIZE, LIKELY,
			{ { SILENCE, MTU_OVER_INTERFACE }, { PROBE_UNANSWERED } } },
		      { "mtu_by_probe", BY_PACKET_SIZE, LIKELY,
			{ { SILENCE, PROBE_LOST_FULL_SIZE } } }),
		.doubted_by = { PROBE_ANSWERED },
	},
	[HYP_PACKET_LOSS] = {
		"packet_loss", CLASS_PATH,
		"the peer answers, but packets are lost",
		"ethtool -S @IF | grep -iE 'discard|drop|crc|pause'; dcb pfc show dev @IF",
		SETTLED_BY_PROBE,
		RULES({ "loss_by_probe", BY_LOSS, LIKELY, { { PROBE_LOST_SOME } } }),
		.doubted_by = { PROBE_ANSWERED },
	},
	[HYP_LINK_DOWN] = {
		"link_down", CLASS_OWN_PORT,
		"our own port went down first",
		"rdma link show @DEV; ethtool @IF",
		RULES({ "port_down", BY_OWN_PORT, CERTAIN,
			{ { PORT_WENT_DOWN }, { PEER_DISCONNECTED } } }),
	},
	[HYP_PEER_CLOSED_FIRST] = {
		"peer_closed_first", CLASS_VICTIM_OF_CLOSE,
		"the other end closed its QP first",
		"ssh @PEER journalctl -n 50",
		SETTLED_BY_PEER_RECORD,
		RULES({ "peer_closed", BY_PEER_CLOSE, LIKELY, { { PEER_CLOSED_EARLIER } } }),
		RULED_OUT_BY({ { SILENCE, PEER_WAS_THERE }, { PEER_DISCONNECTED } }),
		.doubted_by = { PEER_WAS_THERE },
	},
	[HYP_PEER_FAILED_FIRST] = {
		"peer_failed_first", CLASS_VICTIM_OF_FAILURE,
		"the other end failed first, and this one is its victim",
		"ssh @PEER rdma-qperr list",
		SETTLED_BY_PEER_RECORD,
		RULES({ "peer_reported", BY_PEER_FAULT, CERTAIN, { { PEER_REPORTED_FAULT } } },
		      { "peer_failed", BY_PEER_FAULT, LIKELY, { { PEER_FAILED_EARLIER } } }),
		RULED_OUT_BY({ { SILENCE, PEER_WAS_THERE }, { PEER_DISCONNECTED } }),
		.doubted_by = { PEER_WAS_THERE },
	},
	[HYP_NO_RECEIVE_POSTED] = {
		"no_receive_posted", CLASS_OWN_FAULT,
		"the receiver had no buffer posted",
		"ssh @PEER rdma statistic show link",
		RULES({ "not_ready", BY_OWN_CODE, CERTAIN, { { RECEIVER_NOT_READY } } },
		      { "peer_saw_not_ready", BY_BOTH_CODES, CERTAIN,
			{ { RECEIVER_REFUSED, PEER_SAW_NOT_READY } } }),
	},
	[HYP_RECEIVE_TOO_SMALL] = {
		"receive_too_small", CLASS_OWN_FAULT,
		"the receiver's buffer is smaller than the message",
		merge_check,
		RULES({ "too_long", BY_OWN_CODE, LIKELY, { { MESSAGE_TOO_LONG } } },
		      { "peer_saw_too_long", BY_BOTH_CODES, CERTAIN,
			{ { RECEIVER_REFUSED, PEER_SAW_TOO_LONG } } }),
	},
	[HYP_BAD_RKEY] = {
		"bad_rkey", CLASS_OWN_FAULT,
		"a READ or WRITE used a stale or wrong rkey, or went outside its region",
		"ssh @PEER rdma resource show mr",
		RULES({ "rkey", BY_OWN_CODE, CERTAIN, { { RKEY_REFUSED } } },
		      { "peer_saw_rkey", BY_BOTH_CODES, CERTAIN,
			{ { PEER_SAW_RKEY_REFUSED }, { SILENCE, PEER_DISCONNECTED } } },
		      { "event_and_peer_saw_rkey", BY_BOTH_CODES, LIKELY,
			{ { PEER_SAW_RKEY_REFUSED, CATCH_ALL_EVENT } } }),
	},
	[HYP_BAD_LKEY] = {
		"bad_lkey", CLASS_OWN_FAULT,
		"a work request used a stale or wrong lkey, or went outside its region",
		"rdma resource show mr dev @DEV; dmesg | grep -iE 'DMAR|AMD-Vi'",
		RULES({ "lkey", BY_OWN_CODE, LIKELY, { { LKEY_REFUSED } } }),
	},
	[HYP_CQ_OVERRUN] = {
		"cq_overrun", CLASS_OWN_FAULT,
		"a completion queue was too small, or was not polled",
		"rdma resource show cq dev @DEV",
		RULES({ "cq_overrun", BY_OWN_CODE, CERTAIN, { { CQ_OVERRAN } } }),
	},
	[HYP_NO_LISTENER] = {
		"no_listener", CLASS_PEER_SERVICE,
		"nobody listens on the peer's port",
		"ssh @PEER rdma resource show cm_id",
		RULES({ "no_listener", BY_OWN_CODE, CERTAIN, { { NOBODY_LISTENS } } }),
	},
	[HYP_REFUSED_BY_PEER] = {
		"refused_by_peer", CLASS_PEER_SERVICE,
		"the listening end refused the connection",
		"ssh @PEER journalctl -n 50",
		RULES({ "refused", BY_OWN_CODE, CERTAIN, { { REFUSED } } }),
	},
	[HYP_DEVICE_FAULT] = {
		"device_fault", CLASS_OWN_DEVICE,
		"the adapter or its firmware failed",
		"devlink health; dmesg | rdma-qperr explain",
		RULES({ "device_fatal", BY_OWN_CODE, CERTAIN, { { DEVICE_FAILED } } },
		      { "fatal_or_reset", BY_OWN_CODE, LIKELY, { { DEVICE_FAILED_OR_WAS_RESET } } },
		      { "failed_with_device", BY_OWN_CODE, LIKELY, { { FAILED_WITH_DEVICE } } }),
	},
	[HYP_SLOW_PEER] = {
		"slow_peer", CLASS_PEER_SERVICE,
		"RDMA worked, but the service behind it answered too late",
		"ssh @PEER journalctl -n 50",
	},
	[HYP_ADDRESS_CHANGED] = {
		"address_changed", CLASS_OWN_PORT,
		"our own address or GID went away or moved",
		"ip address show @IF; ibv_devinfo -v -d @DEV | grep GID",
	},
	[HYP_BAD_ADDRESS] = {
		"bad_address", CLASS_OWN_FAULT,
		"a GID index, GID or P_Key of one end cannot work",
		"ibv_devinfo -v -d @DEV | grep GID; ip route get @PEER",
	},
	[HYP_RESOURCE_LIMIT] = {
		"resource_limit", CLASS_OWN_FAULT,
		"a limit on locked memory, of the RDMA cgroup or of the adapter refused the call",
		"ulimit -l; rdma resource show",
	},
	[HYP_BAD_LINK] = {
		"bad_link", CLASS_OWN_PORT,
		"our link corrupts packets, or keeps going down",
		"ip -s link show @IF; rdma statistic show link",
	},
	[HYP_DEVICE_RESET] = {
		"device_reset", CLASS_OWN_DEVICE,
		"the adapter was reset or removed while it was in use",
		"dmesg | rdma-qperr explain",
		RULES({ "device_reset", BY_OWN_CODE, CERTAIN, { { DEVICE_WAS_RESET } } }),
	},
	[HYP_BAD_WORK_REQUEST] = {
		"bad_work_request", CLASS_OWN_FAULT,
		"the owner posted a request that is malformed, or that the adapter does not support",
		"ibv_devinfo -v -d @DEV",
	},
	[HYP_DMA_FAULT] = {
		"dma_fault", CLASS_OWN_FAULT,
		"the adapter could not reach the memory",
		"dmesg | grep -iE 'DMAR|AMD-Vi|IOMMU|smmu'",
	},
	[HYP_SETTINGS_MISMATCH] = {
		"settings_mismatch", CLASS_OWN_FAULT,
		"the two ends disagree on the connection's settings",
		merge_check,
	},
	[HYP_NO_SUBNET_MANAGER] = {
		"no_subnet_manager", CLASS_PATH,
		"no subnet manager answers",
		"sminfo",
	},
	[HYP_PEER_PROCESS_DIED] = {
		"peer_process_died", CLASS_VICTIM_OF_CLOSE,
		"the other end's process was killed or crashed",
		"ssh @PEER journalctl -n 50",
	},
	[HYP_RDMA_BLOCKED] = {
		"rdma_blocked", CLASS_PATH,
		"the peer answers over IP, but not over RDMA",
		"nft list ruleset",
	},
	[HYP_CONGESTION] = {
		"congestion", CLASS_PATH,
		"pauses or congestion marks held the traffic up",
		"rdma statistic show link",
	},
	[HYP_DEVICE_UNUSABLE] = {
		"device_unusable", CLASS_OWN_DEVICE,
		"the program cannot see or open the adapter",
		"ibv_devinfo; ls -l /dev/infiniband",
	},
	[HYP_NOT_SUPPORTED] = {
		"not_supported", CLASS_OWN_FAULT,
		"the adapter, its firmware or a driver lacks a feature that was asked for",
		"ibv_devinfo -v -d @DEV",
	},
	[HYP_UNDETERMINED] = {
		"undetermined", CLASS_UNKNOWN,
		"the evidence fits several causes",
		merge_check,
		RULES({ "cq_error", BY_OWN_CODE, OPEN, { { CQ_FAILED } },
			{ HYP_CQ_OVERRUN, HYP_DEVICE_FAULT } },
		      { "iwarp_refused", BY_OWN_CODE, OPEN, { { REFUSED_OR_CLOSED_PORT } },
			{ HYP_NO_LISTENER, HYP_REFUSED_BY_PEER } },
		      { "bad_request", BY_OWN_CODE, OPEN, { { BAD_REQUEST } },
			{ HYP_RECEIVE_TOO_SMALL, HYP_BAD_LKEY, HYP_DEVICE_FAULT } },
		      { "receiver_refused", BY_PEER_REFUSAL, OPEN, { { RECEIVER_REFUSED } },
			{ HYP_PEER_FAILED_FIRST, HYP_NO_RECEIVE_POSTED, HYP_RECEIVE_TOO_SMALL } },
		      { "some_key", BY_PEER_REFUSAL, OPEN, { { SOME_KEY_REFUSED } },
			{ HYP_BAD_RKEY, HYP_BAD_LKEY } },
		      { "catch_all_event", BY_CATCH_ALL_EVENT, OPEN, { { CATCH_ALL_EVENT } },
			{ HYP_NEVER_REACHED_PEER, HYP_PEER_WENT_SILENT, HYP_MTU_BLACK_HOLE,
			  HYP_PACKET_LOSS, HYP_PEER_FAILED_FIRST, HYP_NO_RECEIVE_POSTED,
			  HYP_BAD_RKEY } },
		      { "peer_disconnected", BY_DISCONNECT, OPEN, { { PEER_DISCONNECTED } },
			{ HYP_PEER_CLOSED_FIRST, HYP_PEER_FAILED_FIRST } },
		      { "silence", BY_SILENCE, OPEN, { { SILENCE } },
			{ HYP_NEVER_REACHED_PEER, HYP_PEER_WENT_SILENT, HYP_MTU_BLACK_HOLE,
			  HYP_PACKET_LOSS, HYP_PEER_CLOSED_FIRST, HYP_PEER_FAILED_FIRST } },
		      { "reply_unanswered", BY_SILENCE, OPEN, { { REPLY_UNANSWERED } },
			{ HYP_NEVER_REACHED_PEER, HYP_PACKET_LOSS, HYP_PEER_CLOSED_FIRST } },
		      { "stalled", BY_SILENCE, OPEN, { { NO_PROGRESS } },
			{ HYP_PEER_WENT_SILENT, HYP_NO_RECEIVE_POSTED, HYP_MTU_BLACK_HOLE,
			  HYP_NEVER_REACHED_PEER } },
		      { "no_reason", BY_DEFAULT, OPEN, {},
			{ HYP_PEER_FAILED_FIRST, HYP_BAD_RKEY, HYP_BAD_LKEY, HYP_DEVICE_FAULT } }),
	},
};

/* clang-format on */
