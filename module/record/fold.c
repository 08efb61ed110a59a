// SPDX-License-Identifier: GPL-2.0
#include "base/clock.h"
#include "base/workqueue.h"
#include "device/device.h"
#include "record/fold.h"

#define MAX_SERIES 128

/* What must be equal. Zeroed first, since it is compared as bytes. */
struct signature {
	const struct qperr_device *dev;
	char owner[QPERR_OWNER_MAX];
	struct qperr_address peer;
	union ib_gid peer_gid;
	u8 reject_data[QPERR_REJECT_DATA_MAX];
	uid_t uid;
	pid_t pid;
	s32 status;
	u16 peer_lid;
	u8 gid_index;
	u8 kind;
	u8 code;
	bool sent;
};

struct series {
	struct signature signature;
	struct qperr_record *first;
	u64 last_time;
};

/* Processes have their own table, so that they cannot break up a kernel ULP's series. */
static struct series tables[2][MAX_SERIES];

static void sign(struct qperr_record *rec, struct signature *signature)
{
	const struct qperr_facts *facts = &rec->facts;

	memset(signature, 0, sizeof(*signature));
	signature->dev = rec->dev;
	strscpy(signature->owner, facts->owner.name, sizeof(signature->owner));
	memcpy(&signature->peer, &facts->connection.peer, sizeof(signature->peer));
	/* A client's port is different each time. */
	if (facts->connection.role == QPERR_ROLE_SERVER)
		signature->peer.port = 0;
	if (!signature->peer.family)
		signature->peer_gid = facts->path.peer_gid;
	memcpy(signature->reject_data, facts->reject.data, sizeof(signature->reject_data));
	signature->uid = facts->owner.uid;
	signature->status = facts->cause.status;
	signature->kind = facts->cause.kind;
	signature->code = facts->cause.code;
	signature->sent = facts->reject.sent;
	if (facts->cause.kind != QPERR_CAUSE_MODIFY_REFUSED)
		return;
	/* These come from a program's settings, which its next run may have changed. */
	signature->pid = facts->owner.pid;
	signature->peer_lid = facts->path.peer_lid;
	signature->gid_index = facts->path.gid_index;
}

/* The series with this signature, or else the one to replace. */
static struct series *find_series(struct series *table, const struct signature *signature)
{
	struct series *series, *stalest = table;

	for (series = table; series < table + MAX_SERIES; series++) {
		if (!memcmp(&series->signature, signature, sizeof(*signature)))
			return series;
		if (series->last_time < stalest->last_time)
			stalest = series;
	}
	return stalest;
}

static void count_repeat(struct qperr_record *first, struct qperr_record *repeat, u64 time)
{
	raw_spin_lock_irq(&first->lock);
	first->facts.repeats++;
	first->facts.last_repeat = time;
	raw_spin_unlock_irq(&first->lock);

	raw_spin_lock_irq(&repeat->lock);
	repeat->facts.folded_into = first->facts.id;
	raw_spin_unlock_irq(&repeat->lock);
}

/* Returns true if @rec was counted in an earlier record, and is not to be kept. */
bool qperr_fold(struct qperr_record *rec)
{
	struct signature signature;
	struct qperr_cause cause;
	struct series *series;
	bool repeated;

	lockdep_assert_held(&qperr_worker_mutex);
	raw_spin_lock_irq(&rec->lock);
	cause = rec->facts.cause;
	sign(rec, &signature);
	raw_spin_unlock_irq(&rec->lock);
	if (!qperr_cause_is_connect_failure(&cause))
		return false;

	series = find_series(tables[rec->facts.owner.user], &signature);
	repeated = !memcmp(&series->signature, &signature, sizeof(signature)) &&
		   series->first->store.outcome.holder &&
		   cause.time < series->last_time + QPERR_FOLD_WINDOW_NS;
	series->last_time = cause.time;
	if (repeated) {
		count_repeat(series->first, rec, cause.time);
		return true;
	}
	qperr_record_put(series->first);
	series->first = qperr_record_get(rec);
	memcpy(&series->signature, &signature, sizeof(signature));
	return false;
}

static bool is_same_connection(const struct signature *a, const struct signature *b)
{
	return a->dev == b->dev && a->uid == b->uid && !strcmp(a->owner, b->owner) &&
	       !memcmp(&a->peer, &b->peer, sizeof(a->peer)) &&
	       !memcmp(&a->peer_gid, &b->peer_gid, sizeof(a->peer_gid));
}

/* @rec has connected, so the next refusal is news. */
void qperr_fold_end(struct qperr_record *rec)
{
	struct series *series, *table = tables[rec->facts.owner.user];
	struct qperr_connection connection;
	struct signature signature;

	lockdep_assert_held(&qperr_worker_mutex);
	raw_spin_lock_irq(&rec->lock);
	connection = rec->facts.connection;
	sign(rec, &signature);
	raw_spin_unlock_irq(&rec->lock);

	for (series = table; series < table + MAX_SERIES; series++) {
		if (!series->first || series->last_time > connection.established ||
		    !is_same_connection(&series->signature, &signature))
			continue;
		qperr_record_put(series->first);
		memset(series, 0, sizeof(*series));
	}
	qperr_device_events_end_folds(rec->dev, &rec->facts.owner, &connection);
}

void qperr_fold_clear(void)
{
	unsigned int table, i;

	lockdep_assert_held(&qperr_worker_mutex);
	for (table = 0; table < ARRAY_SIZE(tables); table++) {
		for (i = 0; i < MAX_SERIES; i++)
			qperr_record_put(tables[table][i].first);
	}
}
