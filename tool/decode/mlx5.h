/* SPDX-License-Identifier: GPL-2.0 */
/* mlx5's syndromes and error CQEs. mlx4 has the same syndromes. */
#ifndef TOOL_DECODE_MLX5_H
#define TOOL_DECODE_MLX5_H

#include "decode/error_info.h"

#define CQE_ROW_SIZE 16

struct error_cqe {
	const char *operation; /* NULL for a responder, or an opcode with no name */
	uint32_t qpn;
	uint16_t wqe;
	uint8_t opcode;
	uint8_t syndrome;
	uint8_t vendor_syndrome;
	uint8_t hw_type;
	uint8_t hw_syndrome;
	bool responder;
};

/* The completion status, or -1 for a syndrome with no public meaning. */
int syndrome_status(int64_t syndrome);
/* Never NULL. */
const struct error_info *syndrome_info(int64_t syndrome);
/* The last of a CQE's four rows. Returns false if it is not an error CQE's. */
bool error_cqe_read(const uint8_t row[CQE_ROW_SIZE], struct error_cqe *cqe);
/* Such as "requester (send queue), RDMA_READ, WQE 0x115e, syndrome 0x13". */
void error_cqe_describe(const struct error_cqe *cqe, struct text *text);

#endif
