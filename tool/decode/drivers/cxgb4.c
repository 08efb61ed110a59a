// SPDX-License-Identifier: GPL-2.0
/* Chelsio's cxgb4: the status of a CQE or an asynchronous event. */
#include "decode/drivers.h"
#include "decode/status.h"

static const struct error_info no_receive = {
	NULL,
	"no receive posted",
	ROLE_CAUSE,
	"A SEND arrived with no receive buffer posted. iWARP has "
	"no RNR retry, so that ends the connection.",
	"a TERMINATE",
	{ { HYP_NO_RECEIVE_POSTED, "this end posts receives too late", CHECK_RECORD } }
};

static const struct error_info corrupt_stream = {
	NULL,
	"corrupt iWARP stream",
	ROLE_CAUSE,
	"What arrived failed its CRC, or was not framed as iWARP. The completion has status 19, "
	"but the adapter has not failed.",
	"a TERMINATE",
	{ { HYP_SETTINGS_MISMATCH,
	    "the two ends disagree on CRCs or markers, or the peer changed a buffer while sending "
	    "it",
	    CHECK_PEER_LOG },
	  { HYP_BAD_LINK, "something on the path damages the data", CHECK_LINK } }
};

static const struct error_info protocol_breach = {
	NULL,
	"the peer broke the iWARP protocol",
	ROLE_CAUSE,
	"A message had a version, opcode, queue or sequence number that is not allowed, or was one "
	"READ too many. The completion has status 19, but the adapter has not failed.",
	"a TERMINATE",
	{ { HYP_SETTINGS_MISMATCH,
	    "the peer has more READs in flight than was agreed, or its iWARP differs from ours",
	    CHECK_PEER_LOG } }
};

const struct driver_code cxgb4_statuses[] = {
	{ 0x00, "T4_ERR_SUCCESS" },
	{ 0x01, "T4_ERR_STAG", .info = &bad_key_info },
	{ 0x02, "T4_ERR_PDID", .info = &bad_key_info },
	{ 0x03, "T4_ERR_QPID", .info = &bad_key_info },
	{ 0x04, "T4_ERR_ACCESS", .info = &bad_key_info },
	{ 0x05, "T4_ERR_WRAP", .info = &bad_key_info },
	{ 0x06, "T4_ERR_BOUND", .info = &bad_key_info },
	{ 0x07, "T4_ERR_INVALIDATE_SHARED_MR", .status = WC_MW_BIND },
	{ 0x08, "T4_ERR_INVALIDATE_MR_WITH_MW_BOUND", .status = WC_MW_BIND },
	{ 0x09, "T4_ERR_ECC" },
	{ 0x0a, "T4_ERR_ECC_PSTAG" },
	{ 0x0b, "T4_ERR_PBL_ADDR_BOUND" },
	{ 0x0c, "T4_ERR_SWFLUSH", .status = WC_FLUSH },
	{ 0x10, "T4_ERR_CRC", .info = &corrupt_stream },
	{ 0x11, "T4_ERR_MARKER", .info = &corrupt_stream },
	{ 0x12, "T4_ERR_PDU_LEN_ERR", .info = &corrupt_stream },
	{ 0x13, "T4_ERR_OUT_OF_RQE", .info = &no_receive },
	{ 0x14, "T4_ERR_DDP_VERSION", .info = &protocol_breach },
	{ 0x15, "T4_ERR_RDMA_VERSION", .info = &protocol_breach },
	{ 0x16, "T4_ERR_OPCODE", .info = &protocol_breach },
	{ 0x17, "T4_ERR_DDP_QUEUE_NUM", .info = &protocol_breach },
	{ 0x18, "T4_ERR_MSN", .info = &protocol_breach },
	{ 0x19, "T4_ERR_TBIT", .info = &protocol_breach },
	{ 0x1a, "T4_ERR_MO", .info = &protocol_breach },
	{ 0x1b, "T4_ERR_MSN_GAP", .info = &protocol_breach },
	{ 0x1c, "T4_ERR_MSN_RANGE", .info = &protocol_breach },
	{ 0x1d, "T4_ERR_IRD_OVERFLOW", .info = &protocol_breach },
	{ 0x1e, "T4_ERR_RQE_ADDR_BOUND" },
	{ 0x1f, "T4_ERR_INTERNAL_ERR" },
	{}
};
