// SPDX-License-Identifier: GPL-2.0
/* Our own tables: the kernel's are in ib_cm, iw_cm and rdma_cm, which we must not pull in. */
#include <rdma/ib_cm.h>

#include "output/meanings.h"

/* RFC 5040 section 7.2, RFC 5041 section 7.2, RFC 5044 section 8 and RFC 6581 section 9 */
enum {
	LAYER_RDMAP,
	LAYER_DDP,
	LAYER_MPA,
	LAYERS
};

#define TYPES 3
#define CODES 10
#define CODE_UNSPECIFIED 0xff

const char *qperr_reject_meaning(s32 reason)
{
	static const char *const meanings[] = {
		[IB_CM_REJ_NO_QP] = "no QP",
		[IB_CM_REJ_NO_RESOURCES] = "no resources",
		[IB_CM_REJ_TIMEOUT] = "the connecting side gave up waiting",
		[IB_CM_REJ_UNSUPPORTED] = "unsupported request",
		[IB_CM_REJ_INVALID_COMM_ID] = "invalid communication ID",
		[IB_CM_REJ_INVALID_COMM_INSTANCE] = "invalid communication instance",
		[IB_CM_REJ_INVALID_SERVICE_ID] = "invalid service ID, no listener",
		[IB_CM_REJ_INVALID_TRANSPORT_TYPE] = "invalid transport type",
		[IB_CM_REJ_STALE_CONN] = "stale connection",
		[IB_CM_REJ_INVALID_GID] = "invalid GID",
		[IB_CM_REJ_INVALID_LID] = "invalid LID",
		[IB_CM_REJ_INVALID_SL] = "invalid service level",
		[IB_CM_REJ_INVALID_TRAFFIC_CLASS] = "invalid traffic class",
		[IB_CM_REJ_INVALID_HOP_LIMIT] = "invalid hop limit",
		[IB_CM_REJ_INVALID_PACKET_RATE] = "invalid packet rate",
		[IB_CM_REJ_INVALID_ALT_GID] = "invalid alternate GID",
		[IB_CM_REJ_INVALID_ALT_LID] = "invalid alternate LID",
		[IB_CM_REJ_PORT_CM_REDIRECT] = "port and CM redirect",
		[IB_CM_REJ_PORT_REDIRECT] = "port redirect",
		[IB_CM_REJ_INVALID_MTU] = "invalid MTU",
		[IB_CM_REJ_INSUFFICIENT_RESP_RESOURCES] = "too few responder resources",
		[IB_CM_REJ_CONSUMER_DEFINED] = "refused by the application",
		[IB_CM_REJ_INVALID_RNR_RETRY] = "invalid RNR retry count",
		[IB_CM_REJ_DUPLICATE_LOCAL_COMM_ID] = "duplicate communication ID",
		[IB_CM_REJ_INVALID_CLASS_VERSION] = "invalid class version",
		[IB_CM_REJ_INVALID_FLOW_LABEL] = "invalid flow label",
		[IB_CM_REJ_VENDOR_OPTION_NOT_SUPPORTED] = "vendor option not supported",
	};

	return (u32)reason < ARRAY_SIZE(meanings) ? meanings[reason] : NULL;
}

const char *qperr_errno_meaning(s32 err)
{
	switch (-err) {
	case ECONNREFUSED:
		return "connection refused";
	case ECONNRESET:
		return "connection reset";
	case ETIMEDOUT:
		return "timed out";
	case EHOSTUNREACH:
		return "no route to host";
	case ENETUNREACH:
		return "network unreachable";
	case ENODEV:
		return "no such device";
	case EADDRNOTAVAIL:
		return "address not available";
	case EINVAL:
		return "invalid argument";
	case ENOMEM:
		return "out of memory";
	default:
		return NULL;
	}
}

const char *qperr_terminate_layer(const struct qperr_terminate *terminate)
{
	static const char *const layers[LAYERS] = { "RDMAP", "DDP", "MPA" };

	return terminate->layer < LAYERS ? layers[terminate->layer] : NULL;
}

static bool has_type(const struct qperr_terminate *terminate)
{
	return terminate->layer < LAYERS && terminate->type < TYPES;
}

const char *qperr_terminate_type(const struct qperr_terminate *terminate)
{
	static const char *const types[LAYERS][TYPES] = {
		{ "local catastrophic error", "remote protection error", "remote operation error" },
		{ "local catastrophic error", "tagged buffer error", "untagged buffer error" },
		{ "error" },
	};

	return has_type(terminate) ? types[terminate->layer][terminate->type] : NULL;
}

const char *qperr_terminate_code(const struct qperr_terminate *terminate)
{
	static const char *const codes[LAYERS][TYPES][CODES] = {
		[LAYER_RDMAP][1] = { "invalid STag", "out of bounds", "missing access right",
				     "STag of another PD",
				     "offset wraps", [9] = "STag cannot be invalidated" },
		[LAYER_RDMAP][2] = { [5] = "invalid version",
				     "unexpected opcode",
				     "stream failure",
				     "global failure",
				     "STag cannot be invalidated" },
		[LAYER_DDP][1] = { "invalid STag", "out of bounds", "STag of another PD",
				   "offset wraps", "invalid version" },
		[LAYER_DDP][2] = { [1] = "invalid queue number",
				   "no receive buffer",
				   "sequence number out of range",
				   "invalid message offset",
				   "message too long for the buffer",
				   "invalid version" },
		[LAYER_MPA][0] = { [1] = "TCP connection lost",
				   "CRC error",
				   "marker mismatch",
				   "invalid request or reply",
				   "local failure",
				   "too few IRD resources",
				   "no matching RTR option" },
	};

	if (!has_type(terminate))
		return NULL;
	if (terminate->layer == LAYER_RDMAP && terminate->code == CODE_UNSPECIFIED)
		return "unspecified";
	return terminate->code < CODES ? codes[terminate->layer][terminate->type][terminate->code] :
					 NULL;
}
