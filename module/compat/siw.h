/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the TERMINATE that siw has just received, without knowing struct siw_qp's layout. */
#ifndef RDMA_QPERR_COMPAT_SIW_H
#define RDMA_QPERR_COMPAT_SIW_H

#include <linux/slab.h>
#include <rdma/ib_verbs.h>

#include "compat/features.h"

/* The header as it is on the wire (RFC 5040 section 4.8), which is how siw keeps it. */
struct qperr_terminate_header {
	__be16 length;
	u8 ddp_control;
	u8 rdmap_control;
	__be32 reserved;
	__be32 queue;
	__be32 sequence;
	__be32 offset;
	/* In the order of siw's own bit-fields, so that we agree with its log line. */
	u8 layer : 4;
	u8 type : 4;
	u8 code;
};

#define QPERR_RDMAP_V1_TERMINATE 0x47
#define QPERR_DDP_TERMINATE_QUEUE 2

static inline size_t qperr_siw_qp_size(const struct ib_qp *qp)
{
#ifdef HAVE_CORE_ALLOCATED_QP
	return qp->device->ops.size_ib_qp;
#else
	return ksize(qp);
#endif
}

/* From the end: the send side comes first in the QP, and holds copies of small payloads. */
static inline bool qperr_siw_read_terminate(const struct ib_qp *qp, u8 *layer, u8 *type, u8 *code)
{
	const struct qperr_terminate_header *header;
	size_t at = round_down(qperr_siw_qp_size(qp) - sizeof(*header), 4);

	for (; at >= sizeof(*qp); at -= 4) {
		header = (const void *)qp + at;
		if (header->rdmap_control == QPERR_RDMAP_V1_TERMINATE && !header->offset &&
		    header->queue == cpu_to_be32(QPERR_DDP_TERMINATE_QUEUE) &&
		    header->sequence == cpu_to_be32(1)) {
			*layer = header->layer;
			*type = header->type;
			*code = header->code;
			return true;
		}
	}
	return false;
}

#endif
