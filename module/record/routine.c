// SPDX-License-Identifier: GPL-2.0
#include <linux/jhash.h>
#include <rdma/ib_cm.h>

#include "base/clock.h"
#include "base/ulp.h"
#include "base/workqueue.h"
#include "record/process.h"
#include "record/routine.h"

#define MAX_RUNS 128
/* A run persists once it has lasted this long and, if no retry is due, has this many errors. */
#define PATIENCE_S 10
#define MIN_ERRORS 5
#define RUN_GAP_NS (120ULL * NSEC_PER_SEC)

enum habit {
	NOT_ROUTINE,
	ROUTINE_UNLESS_REPEATED,
	ROUTINE_IF_MENDED,
};

/* Zeroed first, since it is compared as bytes. */
struct parties {
	const struct qperr_device *dev;
	char owner[QPERR_OWNER_MAX];
	u8 peer[16];
	uid_t uid;
	u16 peer_lid;
	u8 cause_kind;
};

/* Routine errors between one owner and one peer. */
struct run {
	struct parties parties;
	struct qperr_record *waiting; /* fails with @cause unless a retry succeeds in time */
	struct qperr_cause cause; /* the first */
	u64 last; /* 0 if the entry is free */
	u32 hash;
	u32 errors;
};

static DEFINE_RAW_SPINLOCK(runs_lock);
/* Processes have their own table, so that they cannot break up a kernel ULP's run. */
static struct run runs[2 * MAX_RUNS];

static void fail_overdue(struct work_struct *work);
static DECLARE_DELAYED_WORK(overdue_work, fail_overdue);

static enum habit habit_of(const struct qperr_record *rec, const struct qperr_cause *cause)
{
	const struct qperr_ulp *ulp = rec->ulp;
	struct qperr_ulp_refusal refusal;

	if (cause->kind == QPERR_CAUSE_COMPLETION && rec->facts.type == IB_QPT_RC && ulp &&
	    cause->code < 32U && ulp->routine_statuses & BIT(cause->code))
		return ROUTINE_UNLESS_REPEATED;
	if (cause->kind != QPERR_CAUSE_CM_REJECTED)
		return NOT_ROUTINE;
	if (cause->status == IB_CM_REJ_STALE_CONN)
		return ulp && ulp->connects_on_demand ? ROUTINE_UNLESS_REPEATED : ROUTINE_IF_MENDED;
	if (qperr_ulp_read_reject(ulp, &rec->facts.reject, &refusal) && refusal.negotiates)
		return ROUTINE_UNLESS_REPEATED;
	return NOT_ROUTINE;
}

/* With no ports: where both ends connect at once, the peer's connection mends our reject. */
static u32 name_parties(const struct qperr_record *rec, u8 cause_kind, struct parties *parties)
{
	const struct qperr_facts *facts = &rec->facts;

	memset(parties, 0, sizeof(*parties));
	parties->dev = rec->dev;
	strscpy(parties->owner, facts->owner.name, sizeof(parties->owner));
	parties->uid = facts->owner.uid;
	parties->cause_kind = cause_kind;
	if (facts->connection.peer.family) {
		memcpy(parties->peer, facts->connection.peer.bytes, sizeof(parties->peer));
	} else {
		memcpy(parties->peer, facts->path.peer_gid.raw, sizeof(parties->peer));
		parties->peer_lid = facts->path.peer_lid;
	}
	return jhash(parties, sizeof(*parties), 0);
}

/* With @add, a new run takes the stalest entry. Returns NULL if there is none. */
static struct run *find_run(const struct qperr_record *rec, u8 cause_kind, bool add)
{
	struct run *run, *table = &runs[rec->facts.owner.user * MAX_RUNS], *stalest = NULL;
	struct parties parties;
	u32 hash = name_parties(rec, cause_kind, &parties);

	lockdep_assert_held(&runs_lock);
	for (run = table; run < table + MAX_RUNS; run++) {
		if (run->hash == hash && !memcmp(&run->parties, &parties, sizeof(parties)))
			return run;
		if (!run->waiting && (!stalest || run->last < stalest->last))
			stalest = run;
	}
	if (!add || !stalest)
		return NULL;
	*stalest = (struct run){ .hash = hash };
	memcpy(&stalest->parties, &parties, sizeof(parties));
	return stalest;
}

static bool is_overdue(const struct run *run, u64 now)
{
	return now >= run->cause.time + (u64)PATIENCE_S * NSEC_PER_SEC;
}

/* Returns true if the run does not persist yet. */
static bool extend_run(struct run *run, struct qperr_record *rec, const struct qperr_cause *cause,
		       enum habit habit)
{
	if (!run->waiting && (!run->last || cause->time > run->last + RUN_GAP_NS)) {
		run->cause = *cause;
		run->errors = 0;
		if (habit == ROUTINE_IF_MENDED) {
			run->waiting = qperr_record_get(rec);
			queue_delayed_work(qperr_wq, &overdue_work, HZ);
		}
	}
	run->last = cause->time;
	run->errors++;
	return !is_overdue(run, cause->time) ||
	       (habit == ROUTINE_UNLESS_REPEATED && run->errors < MIN_ERRORS);
}

/* An exit revokes a process's keys before it destroys its QPs. Retries began before it. */
static bool follows_exit(const struct qperr_record *rec, const struct qperr_cause *cause)
{
	u8 status = rec->facts.wc_status ?: rec->facts.adapter_reason.status;

	if (cause->found || status == IB_WC_RETRY_EXC_ERR || status == IB_WC_RNR_RETRY_EXC_ERR)
		return false;
	switch (cause->kind) {
	case QPERR_CAUSE_EVENT:
		if (!qperr_event_fails_qp(cause->code))
			return false;
		fallthrough;
	case QPERR_CAUSE_UNKNOWN:
	case QPERR_CAUSE_COMPLETION:
	case QPERR_CAUSE_TERMINATE:
	case QPERR_CAUSE_ADAPTER_REASON:
		return qperr_process_was_ending(rec->process, cause->time);
	default:
		return false;
	}
}

bool qperr_routine_absorbs(struct qperr_record *rec, const struct qperr_cause *cause)
{
	enum habit habit = habit_of(rec, cause);
	struct run *run;
	bool absorbed;

	lockdep_assert_held(&rec->lock);
	if (qperr_is_probe(&rec->facts.owner, &rec->facts.connection.peer) &&
	    qperr_cause_is_connect_failure(cause))
		return true;
	if (habit == NOT_ROUTINE)
		return follows_exit(rec, cause);
	raw_spin_lock(&runs_lock);
	run = find_run(rec, cause->kind, true);
	absorbed = run && extend_run(run, rec, cause, habit);
	raw_spin_unlock(&runs_lock);
	return absorbed;
}

void qperr_routine_mended(struct qperr_record *rec)
{
	struct qperr_record *waiting = NULL;
	struct run *run;

	lockdep_assert_held(&rec->lock);
	raw_spin_lock(&runs_lock);
	run = find_run(rec, QPERR_CAUSE_CM_REJECTED, false);
	if (run) {
		waiting = run->waiting;
		memset(run, 0, sizeof(*run));
	}
	raw_spin_unlock(&runs_lock);
	qperr_record_put(waiting);
}

static void fail_overdue(struct work_struct *work)
{
	struct qperr_record *rec;
	struct qperr_cause cause;
	bool more = false;
	struct run *run;

	for (run = runs; run < runs + ARRAY_SIZE(runs); run++) {
		rec = NULL;
		raw_spin_lock_irq(&runs_lock);
		cause = run->cause;
		if (is_overdue(run, qperr_now()))
			swap(rec, run->waiting);
		more |= !!run->waiting;
		raw_spin_unlock_irq(&runs_lock);
		if (!rec)
			continue;
		raw_spin_lock_irq(&rec->lock);
		qperr_record_fail_for_good(rec, &cause);
		raw_spin_unlock_irq(&rec->lock);
		qperr_record_put(rec);
	}
	if (more)
		queue_delayed_work(qperr_wq, &overdue_work, HZ);
}

void qperr_routine_exit(void)
{
	struct run *run;

	cancel_delayed_work_sync(&overdue_work);
	for (run = runs; run < runs + ARRAY_SIZE(runs); run++)
		qperr_record_put(run->waiting);
}
