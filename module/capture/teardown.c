// SPDX-License-Identifier: GPL-2.0
#include <linux/sched.h>

#include "base/clock.h"
#include "base/ulp.h"
#include "capture/attributes.h"
#include "capture/shared_queue.h"
#include "capture/syndrome.h"
#include "capture/teardown.h"
#include "device/device.h"
#include "record/stack.h"

/* An older QP that is in ERR this soon may be midway through a clean close. */
#define CLOSING_AT_LOAD_NS (2 * NSEC_PER_SEC)

struct evidence {
	struct qperr_stack_meaning meaning;
	struct qperr_stack *stack;
	u8 state;
	bool wants_stack;
};

enum qperr_step qperr_teardown_step(struct qperr_record *rec, const struct ib_qp_attr *attr,
				    int mask)
{
	if (!(mask & IB_QP_STATE))
		return QPERR_STEP_NONE;
	switch (attr->qp_state) {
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

static bool claim_first_step(struct qperr_record *rec)
{
	struct qperr_teardown *teardown = &rec->facts.teardown;
	unsigned long flags;
	bool first;

	if (!qperr_record_lock(rec, flags))
		return false;
	first = !teardown->time;
	rec->teardown.raced = !first;
	if (first) {
		teardown->time = qperr_now();
		memcpy(teardown->task, current->comm, sizeof(teardown->task) - 1);
	}
	qperr_record_unlock(rec, flags);
	return first;
}

static bool is_recovery(const struct qperr_record *rec, const struct qperr_stack_meaning *meaning)
{
	return rec->ulp && meaning->recovering == rec->ulp &&
	       (!rec->ulp->recovers_in_worker || current->flags & PF_WQ_WORKER);
}

static bool entered_err_unasked(struct qperr_record *rec, u8 state)
{
	struct qperr_facts *facts = &rec->facts;

	/* A second step that overtook our query has put the QP there itself. */
	if (state != IB_QPS_ERR || rec->teardown.raced)
		return false;
	if (qperr_has_note(facts, QPERR_NOTE_ADOPTED) && !facts->id &&
	    facts->teardown.time - facts->created < CLOSING_AT_LOAD_NS) {
		facts->notes |= BIT(QPERR_NOTE_CLOSING_AT_LOAD);
		return false;
	}
	return true;
}

static void judge(struct qperr_record *rec, const struct evidence *evidence)
{
	struct qperr_facts *facts = &rec->facts;
	struct qperr_cause cause = { .time = facts->teardown.time, .found = true };
	struct qperr_teardown_evidence teardown = {
		.in_error = entered_err_unasked(rec, evidence->state),
		.iwarp = qperr_device_is_iwarp(rec->dev),
		.connected = rec->connected,
		.recovery_stack = is_recovery(rec, &evidence->meaning),
	};

	lockdep_assert_held(&rec->lock);
	if (evidence->wants_stack && !evidence->stack)
		facts->notes |= BIT(QPERR_NOTE_NO_STACK);
	if (evidence->meaning.device_leaving)
		facts->notes |= BIT(QPERR_NOTE_DEVICE_REMOVED);
	if (teardown.recovery_stack)
		facts->recovery = evidence->meaning.recovery_function;
	teardown.device_leaving = qperr_has_note(facts, QPERR_NOTE_DEVICE_REMOVED);

	cause.kind = qperr_judge_teardown(&teardown);
	if (cause.kind != QPERR_CAUSE_NONE)
		qperr_record_fail(rec, &cause);
}

/* The stack would show only the system call, and it is the dearest thing that we take. */
static bool is_routine_for_process(struct qperr_record *rec, u8 state)
{
	return rec->facts.owner.pid == task_tgid_nr(current) && state != IB_QPS_ERR &&
	       !qperr_record_has_failed(rec);
}

/* Not inlined, so that the sample is off the stack before the driver runs. */
static noinline u8 query_state(struct qperr_record *rec, struct ib_qp *qp)
{
	struct qperr_sample sample;

	if (qp->qp_type != IB_QPT_RC && qp->qp_type != IB_QPT_UC && qp->qp_type != IB_QPT_UD) {
		qperr_record_note(rec, QPERR_NOTE_QUERY_TYPE);
		return QPERR_STATE_UNKNOWN;
	}
	if (!qperr_query_driver(rec, qp, QPERR_QUERY_OWNER, &sample)) {
		qperr_record_note(rec, sample.why_none);
		return QPERR_STATE_UNKNOWN;
	}
	qperr_capture_last_sample(rec, qp->device, &sample);
	return sample.attr.qp_state;
}

static void first_step(struct qperr_record *rec, struct ib_qp *qp)
{
	struct evidence evidence = { .state = QPERR_STATE_UNKNOWN };
	unsigned long flags;

	qperr_queue_errors_deliver(rec->dev);
	/* One that never got past INIT has nothing to tell, and is not worth a command. */
	if (READ_ONCE(rec->connected))
		evidence.state = query_state(rec, qp);
	evidence.wants_stack = !is_routine_for_process(rec, evidence.state);
	if (evidence.wants_stack)
		evidence.stack = qperr_stack_take(&evidence.meaning);

	if (qperr_record_lock(rec, flags)) {
		judge(rec, &evidence);
		swap(rec->teardown.stack, evidence.stack);
		qperr_record_unlock(rec, flags);
	}
	qperr_stack_put(evidence.stack);
}

static void mark_destroying(struct qperr_record *rec)
{
	unsigned long flags;

	if (!qperr_record_lock(rec, flags))
		return;
	WRITE_ONCE(rec->teardown.destroying, true);
	/* The files of a process that exits are closed by that process. */
	if (rec->facts.owner.user && current->flags & PF_EXITING) {
		rec->facts.notes |= BIT(QPERR_NOTE_PROCESS_DIED);
		rec->facts.teardown.exit_signal = current->exit_code & 0x7f;
	}
	qperr_record_unlock(rec, flags);
}

bool qperr_teardown_begin(struct qperr_record *rec, struct ib_qp *qp, enum qperr_step step)
{
	bool first = claim_first_step(rec);

	might_sleep();
	if (first)
		first_step(rec, qp);
	if (qperr_record_has_failed(rec))
		qperr_syndrome_read(rec, QPERR_QUERY_OWNER);
	if (step != QPERR_STEP_STOP)
		mark_destroying(rec);
	return first;
}

/* A failure stands, since the owner did give up. A clean close is judged again next time. */
void qperr_teardown_refused(struct qperr_record *rec, bool was_first)
{
	unsigned long flags;

	if (!qperr_record_lock(rec, flags))
		return;
	WRITE_ONCE(rec->teardown.destroying, false);
	if (was_first && !rec->facts.id && !rec->teardown.raced)
		rec->facts.teardown =
			(struct qperr_teardown){ .queried_state = QPERR_STATE_UNKNOWN };
	qperr_record_unlock(rec, flags);
}
