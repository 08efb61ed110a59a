// SPDX-License-Identifier: GPL-2.0
/* HiSilicon's hns: CQE statuses. Its vendor_err has no public table. */
#include "decode/drivers.h"
#include "decode/status.h"

const struct driver_code hns_statuses[] = {
	{ 0x00, "SUCCESS" },
	{ 0x01, "LOCAL_LENGTH_ERR", .status = WC_LOC_LEN },
	{ 0x02, "LOCAL_QP_OP_ERR", .status = WC_LOC_QP_OP },
	{ 0x04, "LOCAL_PROT_ERR", .status = WC_LOC_PROT },
	{ 0x05, "WR_FLUSH_ERR", .status = WC_FLUSH },
	{ 0x06, "MW_BIND_ERR", .status = WC_MW_BIND },
	{ 0x10, "BAD_RESP_ERR", .status = WC_BAD_RESP },
	{ 0x11, "LOCAL_ACCESS_ERR", .status = WC_LOC_ACCESS },
	{ 0x12, "REMOTE_INVAL_REQ_ERR", .status = WC_REM_INV_REQ },
	{ 0x13, "REMOTE_ACCESS_ERR", .status = WC_REM_ACCESS },
	{ 0x14, "REMOTE_OP_ERR", .status = WC_REM_OP },
	{ 0x15, "TRANSPORT_RETRY_EXC_ERR", .status = WC_RETRY_EXC },
	{ 0x16, "RNR_RETRY_EXC_ERR", .status = WC_RNR_RETRY_EXC },
	{ 0x22, "REMOTE_ABORT_ERR", .status = WC_REM_ABORT },
	{ 0x23, "GENERAL_ERR", .status = WC_GENERAL },
	{}
};
