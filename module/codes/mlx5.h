/* SPDX-License-Identifier: GPL-2.0 */
/* mlx5's syndromes. They are inline, so that the companion module needs no export for them. */
#ifndef RDMA_QPERR_CODES_MLX5_H
#define RDMA_QPERR_CODES_MLX5_H

#include "codes/table.h"

/*
 * The completion status (enum ib_wc_status), or 0 for a syndrome with no public meaning.
 * The two numberings agree only up to 6, which is what misleads the driver's log line.
 */
static inline int qperr_mlx5_syndrome_status(long long syndrome)
{
	static const unsigned char statuses[] = {
		[0x01] = 1, /* LOC_LEN_ERR */
		[0x02] = 2, /* LOC_QP_OP_ERR */
		[0x04] = 4, /* LOC_PROT_ERR */
		[0x05] = 5, /* WR_FLUSH_ERR */
		[0x06] = 6, /* MW_BIND_ERR */
		[0x10] = 7, /* BAD_RESP_ERR */
		[0x11] = 8, /* LOC_ACCESS_ERR */
		[0x12] = 9, /* REM_INV_REQ_ERR */
		[0x13] = 10, /* REM_ACCESS_ERR */
		[0x14] = 11, /* REM_OP_ERR */
		[0x15] = 12, /* RETRY_EXC_ERR */
		[0x16] = 13, /* RNR_RETRY_EXC_ERR */
		[0x22] = 16, /* REM_ABORT_ERR */
	};

	return QPERR_TABLE_HAS(statuses, syndrome) ? statuses[syndrome] : 0;
}

/* The vendor's own code, in rdma-core and in UCX, names two. Any other gives NULL. */
static inline const char *qperr_mlx5_vendor_words(int status, long long vendor_syndrome)
{
	if (status != qperr_mlx5_syndrome_status(0x22))
		return NULL;
	if (vendor_syndrome == 0x93)
		return "on-demand paging fault";
	return vendor_syndrome == 0x99 ? "named PSN by the vendor" : NULL;
}

#endif
