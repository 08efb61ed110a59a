// SPDX-License-Identifier: GPL-2.0
/* Broadcom's bnxt_re: firmware commands, the statuses of completions, and a failed QP's reasons. */
#include "decode/drivers.h"
#include "decode/status.h"

const struct driver_code bnxt_commands[] = { { 0x01, "CREATE_QP" },
					     { 0x02, "DESTROY_QP" },
					     { 0x03, "MODIFY_QP" },
					     { 0x04, "QUERY_QP" },
					     { 0x05, "CREATE_SRQ" },
					     { 0x06, "DESTROY_SRQ" },
					     { 0x08, "QUERY_SRQ" },
					     { 0x09, "CREATE_CQ" },
					     { 0x0a, "DESTROY_CQ" },
					     { 0x0c, "RESIZE_CQ" },
					     { 0x0d, "ALLOCATE_MRW" },
					     { 0x0e, "DEALLOCATE_KEY" },
					     { 0x0f, "REGISTER_MR" },
					     { 0x10, "DEREGISTER_MR" },
					     { 0x11, "ADD_GID" },
					     { 0x12, "DELETE_GID" },
					     { 0x13, "CREATE_QP1" },
					     { 0x14, "DESTROY_QP1" },
					     { 0x15, "CREATE_AH" },
					     { 0x16, "DESTROY_AH" },
					     { 0x17, "MODIFY_GID" },
					     { 0x18, "QUERY_GID" },
					     { 0x80, "INITIALIZE_FW" },
					     { 0x81, "DEINITIALIZE_FW" },
					     { 0x82, "STOP_FUNC" },
					     { 0x83, "QUERY_FUNC" },
					     { 0x84, "SET_FUNC_RESOURCES" },
					     { 0x85, "READ_CONTEXT" },
					     { 0x86, "VF_BACKCHANNEL_REQUEST" },
					     { 0x87, "READ_VF_MEMORY" },
					     { 0x88, "COMPLETE_VF_REQUEST" },
					     { 0x89, "EXTEND_CONTEXT_ARRRAY" },
					     { 0x8a, "MAP_TC_TO_COS" },
					     { 0x8b, "QUERY_VERSION" },
					     { 0x8c, "MODIFY_ROCE_CC" },
					     { 0x8d, "QUERY_ROCE_CC" },
					     { 0x8e, "QUERY_ROCE_STATS" },
					     { 0x8f, "SET_LINK_AGGR_MODE" },
					     { 0x90, "MODIFY_CQ" },
					     { 0x91, "QUERY_QP_EXTEND" },
					     { 0x92, "QUERY_ROCE_STATS_EXT" },
					     { 0x99, "ROCE_MIRROR_CFG" },
					     {} };

static const struct error_info hardware_flush = {
	NULL,
	"the adapter flushed the receive",
	ROLE_CONSEQUENCE,
	"The QP had failed already. libibverbs reports this flush as status 19, a fatal error, but "
	"it does not mean that the adapter failed.",
	"anything: it may have failed or closed first",
	{ { HYP_UNDETERMINED, "an earlier error on this QP, or on the peer's", CHECK_PEER_LOG } }
};

static const struct error_info memory_management = {
	NULL,
	"memory management operation refused",
	ROLE_CAUSE,
	"The adapter refused a fast registration, an invalidation or a bind. The kernel reports "
	"that as status 21, and libibverbs as status 6.",
	"nothing",
	{ { HYP_BAD_WORK_REQUEST, "the region was still valid, or its page list was too long",
	    CHECK_KERNEL_LOG } }
};

const struct driver_code bnxt_requester[] = {
	{ 0x00, "OK" },
	{ 0x01, "BAD_RESPONSE_ERR", .status = WC_BAD_RESP },
	{ 0x02, "LOCAL_LENGTH_ERR", .status = WC_LOC_LEN },
	{ 0x03, "LOCAL_QP_OPERATION_ERR", .status = WC_LOC_QP_OP },
	{ 0x04, "LOCAL_PROTECTION_ERR", .status = WC_LOC_PROT },
	{ 0x05, "MEMORY_MGT_OPERATION_ERR", .status = WC_GENERAL, .info = &memory_management,
	  .user_status = WC_MW_BIND },
	{ 0x06, "REMOTE_INVALID_REQUEST_ERR", .status = WC_REM_INV_REQ },
	{ 0x07, "REMOTE_ACCESS_ERR", .status = WC_REM_ACCESS },
	{ 0x08, "REMOTE_OPERATION_ERR", .status = WC_REM_OP },
	{ 0x09, "RNR_NAK_RETRY_CNT_ERR", .status = WC_RNR_RETRY_EXC },
	{ 0x0a, "TRANSPORT_RETRY_CNT_ERR", .status = WC_RETRY_EXC },
	{ 0x0b, "WORK_REQUEST_FLUSHED_ERR", .status = WC_FLUSH },
	{}
};

const struct driver_code bnxt_responder[] = {
	{ 0x00, "OK" },
	{ 0x01, "LOCAL_ACCESS_ERROR", .status = WC_LOC_ACCESS },
	{ 0x02, "LOCAL_LENGTH_ERR", .status = WC_LOC_LEN },
	{ 0x03, "LOCAL_PROTECTION_ERR", .status = WC_LOC_PROT },
	{ 0x04, "LOCAL_QP_OPERATION_ERR", .status = WC_LOC_QP_OP },
	{ 0x05, "MEMORY_MGT_OPERATION_ERR", .status = WC_GENERAL, .info = &memory_management,
	  .user_status = WC_MW_BIND },
	{ 0x06, "REMOTE_INVALID_REQUEST_ERR", .status = WC_REM_INV_REQ },
	{ 0x07, "WORK_REQUEST_FLUSHED_ERR", .status = WC_FLUSH },
	{ 0x08, "HW_FLUSH_ERR", .status = WC_FLUSH, .info = &hardware_flush,
	  .user_status = WC_FATAL },
	{}
};

static const struct driver_code *code_with(const struct driver_code *table, int64_t value,
					   int status)
{
	const struct driver_code *code = driver_code(table, value);

	return code && (code->status == status || (status && code->user_status == status)) ? code :
											     NULL;
}

/* Its two queues are numbered differently, so the status must tell which was meant. */
const struct driver_code *bnxt_vendor_code(int64_t value, int status)
{
	return code_with(bnxt_requester, value, status) ?: code_with(bnxt_responder, value, status);
}

/* Why the firmware moved a QP to ERR. */
const struct driver_code bnxt_requester_reasons[] = {
	{ 0x01, "REQ_OPCODE_ERROR" },
	{ 0x02, "REQ_TIMEOUT_RETRY_LIMIT" },
	{ 0x03, "REQ_RNR_TIMEOUT_RETRY_LIMIT" },
	{ 0x04, "REQ_NAK_ARRIVAL_1" },
	{ 0x05, "REQ_NAK_ARRIVAL_2" },
	{ 0x06, "REQ_NAK_ARRIVAL_3" },
	{ 0x07, "REQ_NAK_ARRIVAL_4" },
	{ 0x08, "REQ_RX_MEMORY_ERROR" },
	{ 0x09, "REQ_TX_MEMORY_ERROR" },
	{ 0x0a, "REQ_READ_RESP_LENGTH" },
	{ 0x0b, "REQ_INVALID_READ_RESP" },
	{ 0x0c, "REQ_ILLEGAL_BIND" },
	{ 0x0d, "REQ_ILLEGAL_FAST_REG" },
	{ 0x0e, "REQ_ILLEGAL_INVALIDATE" },
	{ 0x0f, "REQ_CMP_ERROR" },
	{ 0x10, "REQ_RETRAN_LOCAL_ERROR" },
	{ 0x11, "REQ_WQE_FORMAT_ERROR" },
	{ 0x12, "REQ_ORRQ_FORMAT_ERROR" },
	{ 0x13, "REQ_INVALID_AVID_ERROR" },
	{ 0x14, "REQ_AV_DOMAIN_ERROR" },
	{ 0x15, "REQ_CQ_LOAD_ERROR" },
	{ 0x16, "REQ_SERV_TYPE_ERROR" },
	{ 0x17, "REQ_INVALID_OP_ERROR" },
	{ 0x18, "REQ_TX_PCI_ERROR" },
	{ 0x19, "REQ_RX_PCI_ERROR" },
	{ 0x1a, "REQ_PROD_WQE_MSMTCH_ERROR" },
	{ 0x1b, "REQ_PSN_RANGE_CHECK_ERROR" },
	{ 0x1c, "REQ_RETX_SETUP_ERROR" },
	{},
};

const struct driver_code bnxt_responder_reasons[] = {
	{ 0x01, "RES_EXCEED_MAX" },
	{ 0x02, "RES_PAYLOAD_LENGTH_MISMATCH" },
	{ 0x03, "RES_EXCEEDS_WQE" },
	{ 0x04, "RES_OPCODE_ERROR" },
	{ 0x05, "RES_PSN_SEQ_ERROR_RETRY_LIMIT" },
	{ 0x06, "RES_RX_INVALID_R_KEY" },
	{ 0x07, "RES_RX_DOMAIN_ERROR" },
	{ 0x08, "RES_RX_NO_PERMISSION" },
	{ 0x09, "RES_RX_RANGE_ERROR" },
	{ 0x0a, "RES_TX_INVALID_R_KEY" },
	{ 0x0b, "RES_TX_DOMAIN_ERROR" },
	{ 0x0c, "RES_TX_NO_PERMISSION" },
	{ 0x0d, "RES_TX_RANGE_ERROR" },
	{ 0x0e, "RES_IRRQ_OFLOW" },
	{ 0x0f, "RES_UNSUPPORTED_OPCODE" },
	{ 0x10, "RES_UNALIGN_ATOMIC" },
	{ 0x11, "RES_REM_INVALIDATE" },
	{ 0x12, "RES_MEMORY_ERROR" },
	{ 0x13, "RES_SRQ_ERROR" },
	{ 0x14, "RES_CMP_ERROR" },
	{ 0x15, "RES_INVALID_DUP_RKEY" },
	{ 0x16, "RES_WQE_FORMAT_ERROR" },
	{ 0x17, "RES_IRRQ_FORMAT_ERROR" },
	{ 0x18, "RES_CQ_LOAD_ERROR" },
	{ 0x19, "RES_SRQ_LOAD_ERROR" },
	{ 0x1b, "RES_TX_PCI_ERROR" },
	{ 0x1c, "RES_RX_PCI_ERROR" },
	{ 0x1d, "RES_PSN_NOT_FOUND" },
	{},
};
