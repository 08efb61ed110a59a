// SPDX-License-Identifier: GPL-2.0
#include <linux/cred.h>
#include <linux/hash.h>
#include <linux/hashtable.h>

#include "base/losses.h"
#include "device/device.h"
#include "record/cm_ids.h"
#include "record/live.h"

#define SET_BITS 8
#define WAYS 4

struct slot {
	const void *cm_id;
	u64 sequence; /* 0 while the slot is free */
	struct qperr_handshake handshake;
};

/* Both tables are of a fixed size, since probes may not allocate. This one holds no references. */
static DEFINE_HASHTABLE(bindings, 13);
static DEFINE_RAW_SPINLOCK(bindings_lock);

/* The oldest in a full set gives way. */
static struct slot sets[1 << SET_BITS][WAYS];
static DEFINE_RAW_SPINLOCK(sets_lock);
static u64 last_sequence;

static struct qperr_record *find(const void *cm_id)
{
	struct qperr_record *rec;

	hash_for_each_possible(bindings, rec, cm.link, (unsigned long)cm_id) {
		if (rec->cm.id == cm_id)
			return rec;
	}
	return NULL;
}

static void unbind(struct qperr_record *rec)
{
	if (rec)
		hash_del(&rec->cm.link);
}

void qperr_cm_id_bind(const void *cm_id, struct qperr_record *rec)
{
	unsigned long flags;

	raw_spin_lock_irqsave(&bindings_lock, flags);
	unbind(find(cm_id));
	unbind(rec);
	/* A record is marked as ended before its binding is dropped, under this lock. */
	if (rec && !READ_ONCE(rec->ended)) {
		WRITE_ONCE(rec->cm.id, cm_id);
		hash_add(bindings, &rec->cm.link, (unsigned long)cm_id);
	}
	raw_spin_unlock_irqrestore(&bindings_lock, flags);
}

void qperr_cm_id_unbind_record(struct qperr_record *rec)
{
	unsigned long flags;

	raw_spin_lock_irqsave(&bindings_lock, flags);
	unbind(rec);
	raw_spin_unlock_irqrestore(&bindings_lock, flags);
}

void qperr_cm_id_unbind(const void *cm_id)
{
	qperr_cm_id_bind(cm_id, NULL);
}

bool qperr_cm_id_is_bound(const struct qperr_record *rec)
{
	return !hlist_unhashed_lockless(&rec->cm.link);
}

struct qperr_record *qperr_cm_id_find(const void *cm_id)
{
	struct qperr_record *rec;
	unsigned long flags;

	raw_spin_lock_irqsave(&bindings_lock, flags);
	rec = find(cm_id);
	raw_spin_unlock_irqrestore(&bindings_lock, flags);
	return rec;
}

/* A process can name any number it likes, and must not write in another's record that way. */
static bool may_claim(const struct qperr_owner *owner, bool user)
{
	if (!user)
		return !owner->user;
	return owner->user && (owner->pid == task_tgid_nr(current) ||
			       owner->uid == from_kuid_munged(&init_user_ns, current_uid()));
}

/* The QP that a connect or accept call names, if the caller may speak for it. */
struct qperr_record *qperr_cm_id_named_qp(const struct ib_device *ibdev, u32 qpn, bool user)
{
	struct qperr_record *rec = qperr_live_on_device(ibdev, qpn);

	return rec && may_claim(&rec->facts.owner, user) ? rec : NULL;
}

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
