/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the QPs that have work outstanding and make no progress. */
#ifndef RDMA_QPERR_CAPTURE_STALL_H
#define RDMA_QPERR_CAPTURE_STALL_H

#include "record/record.h"

/* From rxe's ring, which must be pinned, or from siw's socket. It leaves out the PSNs. */
void qperr_stall_read_software(struct qperr_record *rec, struct rdma_qperr_progress *progress);

void qperr_stall_observe(struct qperr_record *rec, const struct rdma_qperr_progress *progress,
			 u64 time);

#endif
