// SPDX-License-Identifier: GPL-2.0
/* Our own tables: the kernel's are in ib_cm, iw_cm and rdma_cm, which we must not pull in. */
#include <linux/errno.h>

#include "codes/reject.h"
#include "codes/table.h"

#define SRP_FIRST_REASON 0x00010000

/* enum ib_cm_rej_reason */
static const struct qperr_code cm_rejects[] = {
	{ 1, "NO_QP", "no QP" },
	{ 3, "NO_RESOURCES", "no resources" },
	{ 4, "TIMEOUT", "the connecting side gave up waiting" },
	{ 5, "UNSUPPORTED", "unsupported request" },
	{ 6, "INVALID_COMM_ID", "invalid communication ID" },
	{ 7, "INVALID_COMM_INSTANCE", "invalid communication instance" },
	{ 8, "INVALID_SERVICE_ID", "invalid service ID, no listener" },
	{ 9, "INVALID_TRANSPORT_TYPE", "invalid transport type" },
	{ 10, "STALE_CONN", "stale connection" },
	{ 12, "INVALID_GID", "invalid GID" },
	{ 13, "INVALID_LID", "invalid LID" },
	{ 14, "INVALID_SL", "invalid service level" },
	{ 15, "INVALID_TRAFFIC_CLASS", "invalid traffic class" },
	{ 16, "INVALID_HOP_LIMIT", "invalid hop limit" },
	{ 17, "INVALID_PACKET_RATE", "invalid packet rate" },
	{ 18, "INVALID_ALT_GID", "invalid alternate GID" },
	{ 19, "INVALID_ALT_LID", "invalid alternate LID" },
	{ 24, "PORT_CM_REDIRECT", "port and CM redirect" },
	{ 25, "PORT_REDIRECT", "port redirect" },
	{ 26, "INVALID_MTU", "invalid MTU" },
	{ 27, "INSUFFICIENT_RESP_RESOURCES", "too few responder resources" },
	{ 28, "CONSUMER_DEFINED", "refused by the application" },
	{ 29, "INVALID_RNR_RETRY", "invalid RNR retry count" },
	{ 30, "DUPLICATE_LOCAL_COMM_ID", "duplicate communication ID" },
	{ 31, "INVALID_CLASS_VERSION", "invalid class version" },
	{ 32, "INVALID_FLOW_LABEL", "invalid flow label" },
	{ 35, "VENDOR_OPTION_NOT_SUPPORTED", "vendor option not supported" },
	{}
};

static const struct qperr_code cm_errnos[] = {
	{ -ECONNREFUSED, "ECONNREFUSED", "connection refused" },
	{ -ECONNRESET, "ECONNRESET", "connection reset" },
	{ -ETIMEDOUT, "ETIMEDOUT", "timed out" },
	{ -EHOSTUNREACH, "EHOSTUNREACH", "no route to host" },
	{ -ENETUNREACH, "ENETUNREACH", "network unreachable" },
	{ -ENODEV, "ENODEV", "no such device" },
	{ -EADDRNOTAVAIL, "EADDRNOTAVAIL", "address not available" },
	{ -EINVAL, "EINVAL", "invalid argument" },
	{ -ENOMEM, "ENOMEM", "out of memory" },
	{}
};

static const struct qperr_code *find_code(const struct qperr_code *code, long long value)
{
	while (code->name && code->value != value)
		code++;
	return code->name ? code : NULL;
}

static const char *words_of(const struct qperr_code *code)
{
	return code ? code->words : NULL;
}

const struct qperr_code *qperr_cm_reject_code(long long reason)
{
	return find_code(cm_rejects, reason);
}

const char *qperr_cm_reject_words(long long reason)
{
	return words_of(qperr_cm_reject_code(reason));
}

const struct qperr_code *qperr_cm_errno_code(long long err)
{
	return find_code(cm_errnos, err);
}

const char *qperr_cm_errno_words(long long err)
{
	return words_of(qperr_cm_errno_code(err));
}

/* enum nvme_rdma_cm_status */
const char *qperr_nvme_reject_words(long long status)
{
	static const char *const words[] = {
		[1] = "invalid length",	       [2] = "invalid record format",
		[3] = "invalid queue ID",      [4] = "invalid host SQ size",
		[5] = "invalid host RQ size",  [6] = "no resources",
		[7] = "invalid IRD",	       [8] = "invalid ORD",
		[9] = "invalid controller ID",
	};

	return QPERR_TABLE_HAS(words, status) ? words[status] : NULL;
}

const char *qperr_nvme_connect_words(long long status)
{
	switch (status) {
	case 0x180:
		return "an incompatible format";
	case 0x181:
		return "the controller is busy";
	case 0x182:
		return "an invalid parameter, such as a subsystem NQN that the port does not serve";
	case 0x183:
		return "discovery must start again";
	case 0x184:
		return "this host's NQN is not allowed";
	case 0x191:
		return "authentication is required";
	default:
		return NULL;
	}
}

/* SRP_LOGIN_REJ_* */
const char *qperr_srp_reject_words(long long reason)
{
	static const char *const words[] = {
		"unable to establish the channel", "insufficient resources",
		"requested IU length too large",   "unable to associate the channel",
		"unsupported descriptor format",   "multi-channel unsupported",
		"channel limit reached",
	};
	unsigned long long index = (unsigned long long)reason - SRP_FIRST_REASON;

	return QPERR_TABLE_HAS(words, index) ? words[index] : NULL;
}

/* IBLND_REJECT_* */
const char *qperr_lustre_reject_words(long long reason)
{
	static const char *const words[] = {
		[1] = "both ends connected at once",
		[2] = "no resources",
		[3] = "fatal error",
		[4] = "incompatible version",
		[5] = "stale peer",
		[6] = "the numbers of fragments differ",
		[7] = "the queue depths differ",
		[8] = "invalid service ID",
		[9] = "the peer's network is not up yet",
	};

	return QPERR_TABLE_HAS(words, reason) ? words[reason] : NULL;
}
