// SPDX-License-Identifier: GPL-2.0
#include <linux/cred.h>
#include <linux/hashtable.h>

#include "device/device.h"
#include "record/cm_ids.h"
#include "record/live.h"

/* Of a fixed size, since probes may not allocate. It holds no references. */
static DEFINE_HASHTABLE(bindings, 13);
static DEFINE_RAW_SPINLOCK(bindings_lock);

static struct qperr_record *find(const void *cm_id)
{
	struct qperr_record *rec;

	hash_for_each_possible(bindings, rec, binding_link, (unsigned long)cm_id) {
		if (rec->cm_id == cm_id)
			return rec;
	}
	return NULL;
}

static void unbind(struct qperr_record *rec)
{
	if (rec)
		hash_del(&rec->binding_link);
}

void qperr_binding_set(const void *cm_id, struct qperr_record *rec)
{
	unsigned long flags;

	raw_spin_lock_irqsave(&bindings_lock, flags);
	unbind(find(cm_id));
	unbind(rec);
	/* A record is marked as ended before its binding is dropped, under this lock. */
	if (rec && !READ_ONCE(rec->ended)) {
		WRITE_ONCE(rec->cm_id, cm_id);
		hash_add(bindings, &rec->binding_link, (unsigned long)cm_id);
	}
	raw_spin_unlock_irqrestore(&bindings_lock, flags);
}

void qperr_binding_drop(struct qperr_record *rec)
{
	unsigned long flags;

	raw_spin_lock_irqsave(&bindings_lock, flags);
	unbind(rec);
	raw_spin_unlock_irqrestore(&bindings_lock, flags);
}

void qperr_binding_drop_id(const void *cm_id)
{
	qperr_binding_set(cm_id, NULL);
}

bool qperr_binding_exists(const struct qperr_record *rec)
{
	return !hlist_unhashed_lockless(&rec->binding_link);
}

struct qperr_record *qperr_binding_find(const void *cm_id)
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
struct qperr_record *qperr_binding_by_number(const struct ib_device *ibdev, u32 qpn, bool user)
{
	struct qperr_record *rec = qperr_live_on_device(ibdev, qpn);

	return rec && may_claim(&rec->facts.owner, user) ? rec : NULL;
}
