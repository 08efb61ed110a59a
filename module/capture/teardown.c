// SPDX-License-Identifier: GPL-2.0
#include "base/clock.h"
#include "base/ulp.h"
#include "capture/check.h"
#include "capture/counters.h"
#include "capture/device_loss.h"
#include "capture/motive.h"
#include "capture/owner.h"
#include "capture/shared_queue.h"
#include "capture/stall.h"
#include "capture/teardown.h"
#include "compat/compat.h"
#include "device/device.h"
#include "record/stack.h"

/* How long a check that was made ahead of an exit or a removal holds. */
#define CHECK_HOLDS_NS (10ULL * NSEC_PER_SEC)

struct evidence {
	struct qperr_stack_meaning meaning;
	struct qperr_motive motive;
	struct rdma_qperr_progress progress; /* of a software driver */
	struct qperr_stack *stack;
	bool wants_stack;
};

enum qperr_step qperr_teardown_step(struct qperr_record *rec, u8 state, int mask)
{
	if (!(mask & IB_QP_STATE))
		return QPERR_STEP_NONE;
	switch (state) {
	case IB_QPS_ERR:
		return QPERR_STEP_STOP;
	case IB_QPS_SQD:
		return qperr_device_is_iwarp(rec->dev) ? QPERR_STEP_STOP : QPERR_STEP_NONE;
	case IB_QPS_RESET:
		return READ_ONCE(rec->facts.state) == IB_QPS_RESET ? QPERR_STEP_NONE :
								     QPERR_STEP_RESET;
	default:
		return QPERR_STEP_NONE;
	}
}

static bool claim_first_step(struct qperr_record *rec, const struct task_struct *task, u64 time)
{
	struct qperr_teardown *teardown = &rec->facts.teardown;

	lockdep_assert_held(&rec->lock);
	rec->teardown.raced = teardown->time;
	if (teardown->time)
		return false;
	teardown->time = time;
	/* The clock may have been stepped since the QP was made. A failure keeps its own time. */
	if (!rec->facts.id && !rec->facts.stall.id)
		rec->facts.wall_offset = qperr_wall_offset();
	if (task)
		memcpy(teardown->task, task->comm, sizeof(teardown->task) - 1);
	qperr_record_end_stall(rec, time);
	return true;
}

static bool is_recovery(const struct qperr_record *rec, const struct qperr_stack_meaning *meaning)
{
	return rec->ulp && meaning->recovering == rec->ulp &&
	       (!rec->ulp->recovers_in_worker || current->flags & PF_WQ_WORKER);
}

static bool entered_err_unasked(struct qperr_record *rec)
{
	struct qperr_facts *facts = &rec->facts;

	if (rec->errors.last_wqe && !qperr_is_older(facts))
		return true;
	/* A second step that overtook our query has put the QP there itself. */
	if (facts->teardown.queried_state != IB_QPS_ERR || rec->teardown.stopped)
		return false;
	if (qperr_check_may_be_closing(rec, facts->teardown.time)) {
		facts->notes |= BIT(QPERR_NOTE_CLOSING_AT_LOAD);
		return false;
	}
	return true;
}

/* Management QPs are no connections, and one that never got past INIT cannot have failed. */
static bool is_known_healthy(const struct qperr_record *rec)
{
	const struct qperr_facts *facts = &rec->facts;

	if (!rec->connected || facts->type == IB_QPT_SMI || facts->type == IB_QPT_GSI)
		return true;
	/* An iWARP QP's state says nothing. Its failures are events, which we may have missed. */
	if (qperr_device_is_iwarp(rec->dev))
		return QPERR_HAVE_KPROBES && !qperr_is_older(facts);
	return rec->check.passed_at && rec->check.passed_at + CHECK_HOLDS_NS > facts->teardown.time;
}

/* A clean close is a claim, and needs evidence. Returns false if there is none, or none yet. */
static bool verify_close(struct qperr_record *rec)
{
	bool healthy = is_known_healthy(rec);

	if (rec->facts.id || rec->facts.routine || (healthy && !rec->check.by_old_read))
		return true;
	rec->facts.unverified = !healthy;
	if (rec->facts.teardown.queried_state != IB_QPS_ERR && qperr_counters_verify_later(rec))
		return healthy;
	if (!healthy)
		qperr_record_unverified(rec);
	return healthy;
}

static void judge(struct qperr_record *rec, const struct evidence *evidence)
{
	struct qperr_facts *facts = &rec->facts;
	struct qperr_cause cause = { .time = rec->errors.last_wqe ?: facts->teardown.time,
				     .found = true };
	struct qperr_teardown_evidence teardown = {
		.in_error = entered_err_unasked(rec),
		.iwarp = qperr_device_is_iwarp(rec->dev),
		.connected = rec->connected,
		.recovery_stack = is_recovery(rec, &evidence->meaning),
		.device_leaving = qperr_device_is_leaving(rec),
	};

	lockdep_assert_held(&rec->lock);
	if (evidence->wants_stack && !evidence->stack)
		facts->notes |= BIT(QPERR_NOTE_NO_STACK);
	if (teardown.recovery_stack)
		facts->recovery = evidence->meaning.recovery_function;
	if (evidence->progress.valid)
		facts->teardown.sends = evidence->progress.waiting ? QPERR_SENDS_WAITING :
								     QPERR_SENDS_ACKNOWLEDGED;
	if (teardown.device_leaving)
		qperr_device_loss_take(rec, facts->teardown.time);

	cause.kind = qperr_judge_teardown(&teardown);
	if (cause.kind == QPERR_CAUSE_NONE && !teardown.device_leaving &&
	    evidence->motive.cause.kind) {
		cause = evidence->motive.cause;
		facts->recovery = evidence->motive.function;
	} else if (cause.kind == QPERR_CAUSE_OWNER_RECOVERY && !evidence->motive.cause.kind) {
		cause.status = evidence->motive.cause.status;
	}
	if (cause.kind == QPERR_CAUSE_NONE || facts->routine)
		return;
	if (cause.kind == QPERR_CAUSE_UNKNOWN && !facts->id)
		qperr_counters_failure_found(rec);
	qperr_record_fail(rec, &cause);
	/* The sample that was just taken is the one that the failure is owed. */
	if (facts->teardown.queried_state != QPERR_STATE_UNKNOWN)
		WRITE_ONCE(rec->check.final, true);
}

/* The stack would show only the system call, and it is the dearest thing that we take. */
static bool is_routine_for_process(struct qperr_record *rec)
{
	return rec->facts.owner.pid == task_tgid_nr(current) && !qperr_record_has_failed(rec) &&
	       READ_ONCE(rec->facts.teardown.queried_state) != IB_QPS_ERR;
}

static void judge_with_stack(struct qperr_record *rec, const struct ib_qp *qp)
{
	struct evidence evidence = { .wants_stack = !is_routine_for_process(rec) };
	unsigned long flags;

	if (evidence.wants_stack)
		evidence.stack = qperr_stack_take(&evidence.meaning);
	qperr_motive_take(rec, qp, &evidence.motive);
	/* A failure has emptied the send queue already. */
	if ((evidence.meaning.recovering || evidence.motive.function) &&
	    !qperr_record_has_failed(rec))
		qperr_stall_read_software(rec, &evidence.progress);
	if (qperr_record_lock(rec, flags)) {
		judge(rec, &evidence);
		verify_close(rec);
		swap(rec->teardown.stack, evidence.stack);
		qperr_record_unlock(rec, flags);
	}
	qperr_stack_put(evidence.stack);
}

/* From here on the driver may act. */
static void let_step_go(struct qperr_record *rec, enum qperr_step step)
{
	WRITE_ONCE(rec->teardown.stopped, true);
	if (step != QPERR_STEP_STOP)
		WRITE_ONCE(rec->teardown.destroying, true);
}

/* A forked child can hold the file for longer than the owner, whose task the core still has. */
static void note_exit(struct qperr_record *rec, const struct ib_qp *qp)
{
	const struct task_struct *creator = rec->facts.owner.user ? qp->res.task : NULL;

	if (current->flags & PF_EXITING &&
	    qperr_owner_died(rec, current, qperr_exit_signal(current)))
		return;
	if (creator)
		qperr_owner_check_exit(rec, creator);
}

bool qperr_teardown_begin(struct qperr_record *rec, struct ib_qp *qp, enum qperr_step step)
{
	unsigned long flags;
	bool first = false;

	might_sleep();
	if (qperr_record_lock(rec, flags)) {
		first = claim_first_step(rec, current, qperr_now());
		qperr_record_unlock(rec, flags);
	}
	if (first)
		qperr_queue_errors_deliver_for(rec, qp);
	qperr_check_at_teardown(rec, qp, first);
	if (first)
		judge_with_stack(rec, qp);
	if (qperr_record_lock(rec, flags)) {
		let_step_go(rec, step);
		if (step != QPERR_STEP_STOP)
			note_exit(rec, qp);
		qperr_record_unlock(rec, flags);
	}
	if (step != QPERR_STEP_STOP)
		qperr_check_wait_for_unpin(rec);
	return first;
}

void qperr_teardown_unasked(struct qperr_record *rec, enum qperr_step step,
			    const struct qperr_report *report)
{
	const struct evidence none = {};

	if (claim_first_step(rec, report->task, report->time)) {
		judge(rec, &none);
		if (!verify_close(rec) && !report->exiting)
			rec->facts.notes |= BIT(QPERR_NOTE_QUERY_NO_CHANCE);
	}
	let_step_go(rec, step);
	if (step != QPERR_STEP_STOP && report->exiting)
		qperr_owner_died(rec, report->task, report->exit_signal);
}

void qperr_teardown_unseen(struct qperr_record *rec)
{
	if (claim_first_step(rec, NULL, qperr_now()))
		verify_close(rec);
}

/* A failure stands, since the owner did give up. A clean close is judged again next time. */
void qperr_teardown_refused(struct qperr_record *rec, bool was_first)
{
	unsigned long flags;

	if (!qperr_record_lock(rec, flags))
		return;
	WRITE_ONCE(rec->teardown.destroying, false);
	if (was_first && !rec->facts.id && !rec->teardown.raced) {
		WRITE_ONCE(rec->teardown.stopped, false);
		rec->check.passed_at = 0;
		rec->facts.unverified = false;
		rec->facts.teardown =
			(struct qperr_teardown){ .queried_state = QPERR_STATE_UNKNOWN };
	}
	qperr_record_unlock(rec, flags);
}
