// SPDX-License-Identifier: GPL-2.0
#include <linux/hash.h>

#include "main.h"
#include "record/handshake.h"

#define SET_BITS 8
#define WAYS 4

struct slot {
	const void *cm_id;
	u64 sequence; /* 0 while the slot is free */
	struct qperr_handshake handshake;
};

/* Of a fixed size, since probes may not allocate. The oldest in a full set gives way. */
static struct slot sets[1 << SET_BITS][WAYS];
static DEFINE_RAW_SPINLOCK(sets_lock);
static u64 last_sequence;

/* The id's own slot, or else the one to use for it. */
static struct slot *slot_for(const void *cm_id)
{
	struct slot *set = sets[hash_ptr(cm_id, SET_BITS)];
	struct slot *slot, *oldest = set;

	for (slot = set; slot < set + WAYS; slot++) {
		if (slot->cm_id == cm_id)
			return slot;
		if (slot->sequence < oldest->sequence)
			oldest = slot;
	}
	return oldest;
}

void qperr_handshake_save(const void *cm_id, const struct qperr_handshake *handshake)
{
	unsigned long flags;
	struct slot *slot;

	raw_spin_lock_irqsave(&sets_lock, flags);
	slot = slot_for(cm_id);
	if (slot->cm_id && slot->cm_id != cm_id)
		atomic_long_inc(&qperr_lost.handshakes);
	*slot = (struct slot){ cm_id, ++last_sequence, *handshake };
	raw_spin_unlock_irqrestore(&sets_lock, flags);
}

void qperr_handshake_save_request(const void *cm_id, const void *data, size_t length)
{
	struct qperr_handshake handshake = {};

	if (data) {
		handshake.length = min(length, sizeof(handshake.data));
		memcpy(handshake.data, data, handshake.length);
	}
	qperr_handshake_save(cm_id, &handshake);
}

void qperr_handshake_take(const void *cm_id, struct qperr_handshake *handshake)
{
	unsigned long flags;
	struct slot *slot;

	memset(handshake, 0, sizeof(*handshake));
	raw_spin_lock_irqsave(&sets_lock, flags);
	slot = slot_for(cm_id);
	if (slot->cm_id == cm_id) {
		*handshake = slot->handshake;
		slot->cm_id = NULL;
		slot->sequence = 0;
	}
	raw_spin_unlock_irqrestore(&sets_lock, flags);
}
