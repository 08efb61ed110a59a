// SPDX-License-Identifier: GPL-2.0
#include <errno.h>

#include "base/memory.h"
#include "decode/cm.h"
#include "decode/status.h"

#define SRP_FIRST_REASON 0x00010000
#define CHECK_LISTENERS "ssh PEER rdma resource show cm_id"
#define RARE(name, title)                                                           \
	{                                                                           \
		name, "connection rejected: " title, ROLE_CAUSE,                    \
			"The peer's connection manager refused the request.", NULL, \
		{                                                                   \
			{                                                           \
				"its log may say more", CHECK_PEER_LOG              \
			}                                                           \
		}                                                                   \
	}

static const struct topic rejects[] = {
	[1] = RARE("NO_QP", "no QP"),
	[3] = RARE("NO_RESOURCES", "no resources"),
	[4] = { "TIMEOUT",
		"connection rejected: timeout",
		ROLE_CAUSE,
		"The connecting side gave up before the reply reached it.",
		"its connect call timed out",
		{ { "this end answers too slowly, or its replies are lost", CHECK_COUNTERS } } },
	[5] = RARE("UNSUPPORTED", "unsupported request"),
	[6] = RARE("INVALID_COMM_ID", "unknown communication ID"),
	[8] = { "INVALID_SERVICE_ID",
		"connection rejected: invalid service ID, no listener",
		ROLE_CAUSE,
		"The peer is reachable, but nobody is listening on that port on its RDMA device.",
		"nothing",
		{ { "the service is not started, or is restarting", CHECK_LISTENERS },
		  { "the port or address is wrong, or the service listens on TCP only",
		    "ssh PEER ss -ltn" } } },
	[9] = RARE("INVALID_TRANSPORT_TYPE", "invalid transport type"),
	[10] = { "STALE_CONN",
		 "connection rejected: stale connection",
		 ROLE_CAUSE,
		 "The peer still has our QP number as connected, or in timewait. A retry usually "
		 "works.",
		 "nothing",
		 { { "a fast reboot or reconnect, or two adapters with one GUID",
		     "ibv_devices" } } },
	[12] = { "INVALID_GID",
		 "connection rejected: invalid GID",
		 ROLE_CAUSE,
		 "The peer could not build a path back to us.",
		 "nothing",
		 { { "it lacks the GID, the VLAN or a route", CHECK_GIDS } } },
	[13] = RARE("INVALID_LID", "invalid LID"),
	[14] = RARE("INVALID_SL", "invalid service level"),
	[18] = RARE("INVALID_ALT_GID", "invalid alternate GID"),
	[24] = RARE("PORT_CM_REDIRECT", "port and CM redirect"),
	[25] = RARE("PORT_REDIRECT", "port redirect"),
	[26] = RARE("INVALID_MTU", "invalid MTU"),
	[27] = RARE("INSUFFICIENT_RESP_RESOURCES", "too few responder resources"),
	[28] = { "CONSUMER_DEFINED",
		 "connection rejected by the peer's application",
		 ROLE_CAUSE,
		 "The peer's software refused, or failed while accepting. Its own reason, if any, "
		 "is in the private data.",
		 "it sent the reject, and has probably logged why",
		 { { "access control, a queue size or version that it does not accept, or no "
		     "resources",
		     CHECK_PEER_LOG } } },
	[35] = RARE("VENDOR_OPTION_NOT_SUPPORTED", "vendor option not supported"),
};

static const struct topic other_reject = RARE(NULL, "an uncommon reason");

static const struct topic refused = {
	"ECONNREFUSED",
	"connection rejected: connection refused",
	ROLE_CAUSE,
	"On iWARP a reject is an errno. This one means no listener, or the application's refusal.",
	NULL,
	{ { "nobody is listening on that port", CHECK_LISTENERS },
	  { "the application refused", CHECK_PEER_LOG } }
};

static const struct topic reset = {
	"ECONNRESET",
	"connection rejected: connection reset",
	ROLE_CAUSE,
	"On iWARP a reject is an errno. The TCP connection was made, and the peer then refused or "
	"dropped it.",
	NULL,
	{ { "the application refused, or the port is served by something that is not iWARP",
	    CHECK_PEER_LOG } }
};

static const struct topic events[CM_EVENT_TYPES] = {
	[1] = { "ADDR_ERROR",
		"address resolution failed",
		ROLE_CAUSE,
		"The peer's address could not be tied to an RDMA device and a neighbour. The peer "
		"was never asked.",
		"nothing",
		{ { "no ARP or neighbour answer: the peer is down, or on another VLAN",
		    "ip neighbour; ping PEER" },
		  { "the route leaves by an interface with no RDMA device",
		    "ip route get PEER; rdma link" } } },
	[3] = { "ROUTE_ERROR",
		"route resolution failed",
		ROLE_CAUSE,
		"No path to the peer was found. The peer was never asked.",
		"nothing",
		{ { "the subnet manager is down, or the ports are in different partitions",
		    "sminfo; rdma link" } } },
	[6] = { "CONNECT_ERROR",
		"the connection could not be set up",
		ROLE_CAUSE,
		"A step of connecting failed, usually on this host.",
		NULL,
		{ { "the driver or firmware refused a QP or an address", CHECK_KERNEL_LOG } } },
	[7] = { "UNREACHABLE",
		"peer unreachable",
		ROLE_CAUSE,
		"Connection requests got no answer.",
		"probably nothing",
		{ { "the peer is down, or a firewall drops UDP port 4791",
		    "ping PEER; ssh PEER rdma link" },
		  { "the two ends use different RoCE versions, GIDs or VLANs", CHECK_GIDS } } },
	[10] = { "DISCONNECTED",
		 "disconnected",
		 ROLE_SYMPTOM,
		 "One end closed the connection. That is also how a clean shutdown looks.",
		 "it closed or failed first",
		 { { "the peer shut down, restarted or gave up", CHECK_PEER_LOG } } },
	[11] = { "DEVICE_REMOVAL",
		 "device removed",
		 ROLE_CAUSE,
		 "The RDMA device went away under the connection.",
		 "a disconnect, or status 12",
		 { { "its driver was unloaded, or the adapter was reset", CHECK_FIRMWARE } } },
	[13] = { "MULTICAST_ERROR",
		 "multicast join failed",
		 ROLE_CAUSE,
		 "The subnet manager refused the join, or did not answer.",
		 NULL,
		 { { "the subnet manager is down, or the group's MTU or rate does not fit",
		     "sminfo" } } },
	[14] = { "ADDR_CHANGE",
		 "address changed",
		 ROLE_SYMPTOM,
		 "The interface under the connection changed, as in a bond's failover.",
		 NULL,
		 { { "a bond failed over", CHECK_LINK } } },
};

const struct topic *reject_topic(int64_t status)
{
	if (status == -ECONNREFUSED)
		return &refused;
	if (status == -ECONNRESET)
		return &reset;
	if (status > 0 && status < (int64_t)ARRAY_SIZE(rejects) && rejects[status].title)
		return &rejects[status];
	return &other_reject;
}

int reject_by_words(const char *words)
{
	size_t reason;

	for (reason = 0; reason < ARRAY_SIZE(rejects); reason++) {
		if (rejects[reason].name && ends_with_words(words, rejects[reason].name))
			return (int)reason;
	}
	return ends_with_words(words, "stale connection") ? REJECT_STALE : -1;
}

const struct topic *cm_event_topic(int64_t event)
{
	static const struct topic rejected = { "REJECTED",
					       "connection rejected",
					       ROLE_CAUSE,
					       "The peer refused the connection.",
					       NULL,
					       { { "nobody is listening on that port",
						   CHECK_LISTENERS },
						 { "the application refused", CHECK_PEER_LOG } } };

	if (event == CM_EVENT_REJECTED)
		return &rejected;
	return event >= 0 && event < CM_EVENT_TYPES && events[event].title ? &events[event] : NULL;
}

int cm_event_by_words(const char *words)
{
	int event;

	for (event = 0; event < CM_EVENT_TYPES; event++) {
		if (cm_event_topic(event) && ends_with_words(words, cm_event_topic(event)->name))
			return event;
	}
	return ends_with_words(words, "address error") ? CM_EVENT_ADDR_ERROR : -1;
}

const char *nvme_reject_text(int64_t status)
{
	static const char *const texts[] = {
		"none given",
		"invalid length",
		"invalid record format",
		"invalid queue ID",
		"invalid host SQ size",
		"invalid host RQ size",
		"no resources",
		"invalid IRD",
		"invalid ORD",
		"invalid controller ID",
	};

	return (uint64_t)status < ARRAY_SIZE(texts) ? texts[status] : NULL;
}

const char *srp_reject_text(int64_t reason)
{
	static const char *const texts[] = {
		"unable to establish the channel",
		"insufficient resources",
		"requested IU length too large",
		"unable to associate the channel",
		"unsupported descriptor format",
		"multi-channel unsupported",
		"channel limit reached, or, from Linux's target, no ACL for the initiator",
	};
	uint64_t index = (uint64_t)reason - SRP_FIRST_REASON;

	return index < ARRAY_SIZE(texts) ? texts[index] : NULL;
}
