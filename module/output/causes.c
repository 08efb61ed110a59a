// SPDX-License-Identifier: GPL-2.0
#include "codes/reject.h"
#include "output/causes.h"
#include "output/names.h"
#include "output/reason.h"
#include "output/refusals.h"

static void word_unknown(struct qperr_text *text, const struct qperr_ulp *ulp,
			 const struct qperr_facts *facts)
{
	qperr_text_add(text, "%s ERR with no reason given",
		       facts->cause.found ? "found in" : "entered");
}

static void word_recovery(struct qperr_text *text, const struct qperr_ulp *ulp,
			  const struct qperr_facts *facts)
{
	qperr_text_add(text, "gave up in %s", facts->recovery);
}

static void word_disconnect(struct qperr_text *text, const struct qperr_ulp *ulp,
			    const struct qperr_facts *facts)
{
	qperr_text_add(text, "the peer disconnected first");
}

static void word_completion(struct qperr_text *text, const struct qperr_ulp *ulp,
			    const struct qperr_facts *facts)
{
	qperr_text_add(text, "%s (status %u", ib_wc_status_msg(facts->cause.code),
		       facts->cause.code);
	if (facts->vendor_err)
		qperr_text_add(text, ", vendor_err 0x%x", facts->vendor_err);
	qperr_text_add(text, ")");
}

static void add_cq_error(struct qperr_text *text, const struct qperr_queue_fault *fault)
{
	static const char *const faults[] = {
		[RDMA_QPERR_CQ_UNSPECIFIED] = "CQ error",
		[RDMA_QPERR_CQ_OVERRUN] = "CQ overrun",
		[RDMA_QPERR_CQ_ACCESS_VIOLATION] = "CQ access violation",
	};

	qperr_text_add(text, "%s: CQ ",
		       faults[fault->fault < ARRAY_SIZE(faults) ? fault->fault : 0]);
	if (fault->has_number)
		qperr_text_add(text, "0x%x ", fault->number);
	if (fault->depth)
		qperr_text_add(text, "of %u entries ", fault->depth);
	qperr_text_add(text, "serves %u QP%s", fault->qps, fault->qps == 1 ? "" : "s");
	if (fault->demand)
		qperr_text_add(text, " with queues of %u", fault->demand);
}

static void word_event(struct qperr_text *text, const struct qperr_ulp *ulp,
		       const struct qperr_facts *facts)
{
	if (facts->cause.code == IB_EVENT_CQ_ERR)
		add_cq_error(text, &facts->queue_fault);
	else
		qperr_text_add(text, "%s", ib_event_msg(facts->cause.code));
	qperr_text_add(text, " (event %u)", facts->cause.code);
}

static void word_reject(struct qperr_text *text, const struct qperr_ulp *ulp,
			const struct qperr_facts *facts)
{
	qperr_text_reject(text, ulp, &facts->reject);
}

static void word_cm_failure(struct qperr_text *text, const struct qperr_ulp *ulp,
			    const struct qperr_facts *facts)
{
	qperr_text_cm_failure(text, facts->cause.code, facts->cause.status);
}

static void word_reset(struct qperr_text *text, const struct qperr_ulp *ulp,
		       const struct qperr_facts *facts)
{
	qperr_text_add(text, "the device was reset or removed under it");
}

static void word_adapter_reason(struct qperr_text *text, const struct qperr_ulp *ulp,
				const struct qperr_facts *facts)
{
	qperr_text_adapter_reason(text, &facts->adapter_reason);
}

static void word_terminate(struct qperr_text *text, const struct qperr_ulp *ulp,
			   const struct qperr_facts *facts)
{
	qperr_text_terminate(text, &facts->terminate);
}

static void word_syndrome(struct qperr_text *text, const struct qperr_ulp *ulp,
			  const struct qperr_facts *facts)
{
	qperr_text_syndrome(text, &facts->syndrome);
}

static void word_login(struct qperr_text *text, const struct qperr_ulp *ulp,
		       const struct qperr_facts *facts)
{
	const char *words = qperr_nvme_connect_words(facts->cause.status);

	qperr_text_add(text, "the target refused the Connect command%s%s (NVMe status 0x%x)",
		       words ? ": " : "", words ?: "", facts->cause.status);
}

static const struct {
	const char *name;
	void (*word)(struct qperr_text *text, const struct qperr_ulp *ulp,
		     const struct qperr_facts *facts);
	void (*name_code)(struct qperr_text *text, u8 code); /* if the code ends the name */
} causes[] = {
	[QPERR_CAUSE_UNKNOWN] = { "unknown", word_unknown },
	[QPERR_CAUSE_OWNER_RECOVERY] = { "owner_recovery", word_recovery },
	[QPERR_CAUSE_PEER_DISCONNECT] = { "peer_disconnect", word_disconnect },
	[QPERR_CAUSE_COMPLETION] = { "", word_completion, qperr_text_completion_name },
	[QPERR_CAUSE_EVENT] = { "event_", word_event, qperr_text_event_name },
	[QPERR_CAUSE_CM_REJECTED] = { "cm_rejected", word_reject },
	[QPERR_CAUSE_CM_UNREACHABLE] = { "cm_unreachable", word_cm_failure },
	[QPERR_CAUSE_CM_CONNECT_ERROR] = { "cm_connect_error", word_cm_failure },
	[QPERR_CAUSE_DEVICE_RESET] = { "device_reset", word_reset },
	[QPERR_CAUSE_ADAPTER_REASON] = { "adapter_code", word_adapter_reason },
	[QPERR_CAUSE_TERMINATE] = { "terminate", word_terminate },
	[QPERR_CAUSE_SYNDROME] = { "syndrome", word_syndrome },
	[QPERR_CAUSE_MODIFY_REFUSED] = { "modify_refused", qperr_text_refused_move },
	[QPERR_CAUSE_LOGIN_REFUSED] = { "login_refused", word_login },
};

static_assert(ARRAY_SIZE(causes) == QPERR_CAUSES);

void qperr_text_cause_name(struct qperr_text *text, const struct qperr_cause *cause)
{
	qperr_text_add(text, "%s", causes[cause->kind].name);
	if (causes[cause->kind].name_code)
		causes[cause->kind].name_code(text, cause->code);
}

/* An event or a completion says less than the adapter or the wire did about the same fault. */
void qperr_text_reason(struct qperr_text *text, const struct qperr_ulp *ulp,
		       const struct qperr_facts *facts)
{
	u8 kind = facts->cause.kind;

	causes[kind].word(text, ulp, facts);
	if (kind != QPERR_CAUSE_EVENT && kind != QPERR_CAUSE_COMPLETION)
		return;
	if (qperr_syndrome_explains(&facts->syndrome)) {
		qperr_text_add(text, "; ");
		qperr_text_syndrome(text, &facts->syndrome);
	} else if (facts->terminate.seen) {
		qperr_text_add(text, "; ");
		qperr_text_terminate(text, &facts->terminate);
	} else if (facts->adapter_reason.code) {
		qperr_text_add(text, "; ");
		qperr_text_adapter_reason(text, &facts->adapter_reason);
	}
}

void qperr_text_routine(struct qperr_text *text, const struct qperr_ulp *ulp,
			const struct qperr_facts *facts)
{
	if (facts->reject.seen)
		qperr_text_reject(text, ulp, &facts->reject);
	else if (facts->owner.user)
		qperr_text_add(text, "an error after its process had begun to exit");
	else
		qperr_text_add(text, "%s (status %u)", ib_wc_status_msg(facts->wc_status),
			       facts->wc_status);
}

const char *qperr_status_name(const struct qperr_facts *facts)
{
	if (facts->id)
		return "failed";
	return facts->teardown.time ? "closed" : "live";
}

void qperr_text_subject(struct qperr_text *text, const char *device, const char *status,
			const struct qperr_facts *facts)
{
	qperr_text_word(text, device);
	if (facts->port)
		qperr_text_add(text, "/%u", facts->port);
	qperr_text_add(text, " qp %u %s: ", facts->qpn, status);
	qperr_text_owner(text, &facts->owner);
	if (facts->connection.name.has_queue)
		qperr_text_add(text, " queue %u", facts->connection.name.queue);
	if (facts->owner.pid)
		qperr_text_add(text, " pid %d", facts->owner.pid);
}

void qperr_text_headline(struct qperr_text *text, const char *device, const struct qperr_ulp *ulp,
			 const struct qperr_facts *facts)
{
	qperr_text_subject(text, device, qperr_status_name(facts), facts);
	if (!facts->id)
		return;
	qperr_text_add(text, facts->cause.kind == QPERR_CAUSE_OWNER_RECOVERY ? " " : ": ");
	qperr_text_reason(text, ulp, facts);
}
