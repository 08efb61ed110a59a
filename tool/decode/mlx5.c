// SPDX-License-Identifier: GPL-2.0
#include "codes/mlx5.h"
#include "decode/mlx5.h"
#include "decode/status.h"

#define REQUESTER_ERROR 0xd
#define RESPONDER_ERROR 0xe

static const struct error_info unknown_syndrome = {
	NULL,
	"a syndrome with no public meaning",
	ROLE_CAUSE,
	"The adapter failed the QP with a code that its vendor has not published.",
	NULL,
	{ { HYP_UNDETERMINED, "an earlier error, such as a CQ overrun, may explain it",
	    CHECK_KERNEL_LOG } }
};

int syndrome_status(int64_t syndrome)
{
	return qperr_mlx5_syndrome_status(syndrome) ?: -1;
}

const struct error_info *syndrome_info(int64_t syndrome)
{
	return status_info(syndrome_status(syndrome)) ?: &unknown_syndrome;
}

bool error_cqe_read(const uint8_t row[CQE_ROW_SIZE], struct error_cqe *cqe)
{
	static const char *const operations[UINT8_MAX + 1] = {
		[0x00] = "NOP",
		[0x01] = "SEND_INVAL",
		[0x08] = "RDMA_WRITE",
		[0x09] = "RDMA_WRITE_IMM",
		[0x0a] = "SEND",
		[0x0b] = "SEND_IMM",
		[0x0e] = "LSO",
		[0x10] = "RDMA_READ",
		[0x11] = "ATOMIC_CS",
		[0x12] = "ATOMIC_FA",
		[0x14] = "ATOMIC_MASKED_CS",
		[0x15] = "ATOMIC_MASKED_FA",
		[0x18] = "BIND_MW",
		[0x20] = "SET_PSV",
		[0x25] = "UMR (memory registration)",
	};
	int kind = row[15] >> 4;

	*cqe = (struct error_cqe){
		.hw_syndrome = row[4],
		.hw_type = row[5] >> 4,
		.vendor_syndrome = row[6],
		.syndrome = row[7],
		.opcode = row[8],
		.qpn = row[9] << 16 | row[10] << 8 | row[11],
		.wqe = row[12] << 8 | row[13],
		.responder = kind == RESPONDER_ERROR,
		.operation = kind == REQUESTER_ERROR ? operations[row[8]] : NULL,
	};
	return kind == REQUESTER_ERROR || kind == RESPONDER_ERROR;
}

void error_cqe_describe(const struct error_cqe *cqe, struct text *text)
{
	text_join(text, ", ", cqe->responder ? "responder (receive queue)" : "requester");
	if (cqe->operation)
		text_add(text, ", %s", cqe->operation);
	else if (!cqe->responder)
		text_add(text, ", opcode 0x%02x", cqe->opcode);
	text_add(text, ", syndrome 0x%02x", cqe->syndrome);
	if (cqe->hw_syndrome || cqe->hw_type)
		text_add(text, ", hardware syndrome 0x%02x of type 0x%x", cqe->hw_syndrome,
			 cqe->hw_type);
}
