/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reads the event that irdma has just decoded. Its structs are private, and
 * differ between kernels and from Intel's own builds. So an event is believed
 * only if the decoder's result agrees with the adapter's entry in the ring.
 */
#ifndef RDMA_QPERR_COMPAT_IRDMA_H
#define RDMA_QPERR_COMPAT_IRDMA_H

#include <linux/bitfield.h>
#include <linux/uaccess.h>

/* The start of struct irdma_sc_aeq. */
struct qperr_irdma_ring {
	u32 unused1;
	u64 unused2;
	void *unused3;
	const __le64 (*entries)[2];
	void *unused4;
	u32 unused5;
	u32 head;
	u32 tail;
	u32 size;
};

/* The start of struct irdma_aeqe_info. The code is in one of two places. */
struct qperr_irdma_decoded {
	u64 unused1;
	u32 number;
	u16 code;
	u16 unused2;
	u16 moved_code;
};

struct qperr_irdma_event {
	u32 number; /* of a QP, or of another queue */
	u16 code; /* 0 if there is no event */
};

static inline bool qperr_irdma_agree(const struct qperr_irdma_decoded *decoded,
				     const struct qperr_irdma_event *event)
{
	return event->code && event->number == decoded->number &&
	       (event->code == decoded->code || event->code == decoded->moved_code);
}

/* @aeq and @info are the decoder's arguments. It has moved the ring's tail past the entry. */
static inline struct qperr_irdma_event qperr_irdma_read_event(const void *aeq, const void *info)
{
	struct qperr_irdma_event none = {}, first, third;
	struct qperr_irdma_decoded decoded;
	struct qperr_irdma_ring ring;
	__le64 raw;
	u64 word;

	if (copy_from_kernel_nofault(&decoded, info, sizeof(decoded)) ||
	    copy_from_kernel_nofault(&ring, aeq, sizeof(ring)) || ring.tail >= ring.size ||
	    copy_from_kernel_nofault(&raw, &ring.entries[(ring.tail ?: ring.size) - 1][1],
				     sizeof(raw)))
		return none;
	word = le64_to_cpu(raw);

	/* The first two generations of adapters share one format. */
	first.number = FIELD_GET(GENMASK_ULL(17, 0), word) | FIELD_GET(BIT_ULL(46), word) << 18;
	first.code = FIELD_GET(GENMASK_ULL(45, 34), word);
	if (qperr_irdma_agree(&decoded, &first))
		return first;
	third.number = FIELD_GET(GENMASK_ULL(24, 0), word);
	third.code = FIELD_GET(GENMASK_ULL(61, 50), word);
	return qperr_irdma_agree(&decoded, &third) ? third : none;
}

#endif
