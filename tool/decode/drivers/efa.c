// SPDX-License-Identifier: GPL-2.0
/* Amazon's EFA: completion statuses, which libfabric prints too. */
#include "decode/drivers.h"
#include "decode/status.h"

const struct driver_code efa_statuses[] = {
	{ 0x00, "OK" },
	{ 0x01, "FLUSHED", .status = WC_FLUSH },
	{ 0x02, "LOCAL_ERROR_QP_INTERNAL_ERROR", .status = WC_LOC_QP_OP },
	{ 0x03, "LOCAL_ERROR_UNSUPPORTED_OP", .status = WC_LOC_QP_OP },
	{ 0x04, "LOCAL_ERROR_INVALID_AH", .status = WC_LOC_QP_OP },
	{ 0x05, "LOCAL_ERROR_INVALID_LKEY", .status = WC_LOC_PROT },
	{ 0x06, "LOCAL_ERROR_BAD_LENGTH", .status = WC_LOC_LEN },
	{ 0x07, "REMOTE_ERROR_BAD_ADDRESS", .status = WC_REM_ACCESS },
	{ 0x08, "REMOTE_ERROR_ABORT" },
	{ 0x09, "REMOTE_ERROR_BAD_DEST_QPN" },
	{ 0x0a, "REMOTE_ERROR_RNR", .status = WC_RNR_RETRY_EXC },
	{ 0x0b, "REMOTE_ERROR_BAD_LENGTH", .status = WC_REM_INV_REQ },
	{ 0x0c, "REMOTE_ERROR_BAD_STATUS", .status = WC_BAD_RESP },
	{ 0x0d, "LOCAL_ERROR_UNRESP_REMOTE", .status = WC_RETRY_EXC },
	{ 0x0e, "REMOTE_ERROR_UNKNOWN_PEER" },
	{ 0x0f, "LOCAL_ERROR_UNREACH_REMOTE", .status = WC_RETRY_EXC },
	{ 0x12, "REMOTE_ERROR_FEATURE_MISMATCH" },
	{}
};
