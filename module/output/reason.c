// SPDX-License-Identifier: GPL-2.0
#include <rdma/ib_cm.h>
#include <rdma/rdma_cm.h>

#include "base/ulp.h"
#include "output/meanings.h"
#include "output/reason.h"

static void add_errno(struct qperr_text *text, s32 err)
{
	const char *meaning = qperr_errno_meaning(err);

	if (meaning)
		qperr_text_add(text, "%s (errno %d)", meaning, -err);
	else
		qperr_text_add(text, "errno %d", -err);
}

static size_t kept_length(const struct qperr_reject *reject)
{
	return min_t(size_t, reject->length, sizeof(reject->data));
}

/* IB and RoCE pad the data with zeros, so those at the end say nothing. */
void qperr_text_reject_data(struct qperr_text *text, const struct qperr_reject *reject)
{
	int length = kept_length(reject);

	while (length && !reject->data[length - 1])
		length--;
	if (length)
		qperr_text_add(text, "%*phN", length, reject->data);
}

static void add_refusal(struct qperr_text *text, const struct qperr_ulp *ulp,
			const struct qperr_reject *reject)
{
	struct qperr_ulp_refusal refusal = {};

	if (!memchr_inv(reject->data, 0, kept_length(reject)))
		return;
	/* Only an application's own reject has data in its format. */
	if ((reject->status > 0 && reject->status != IB_CM_REJ_CONSUMER_DEFINED) || !ulp ||
	    !ulp->read_reject || !ulp->read_reject(reject->data, kept_length(reject), &refusal)) {
		qperr_text_add(text, ", private data ");
		qperr_text_reject_data(text, reject);
		return;
	}
	qperr_text_add(text, refusal.hex ? ", %s 0x%08x" : ", %s %d", refusal.field, refusal.code);
	if (refusal.meaning)
		qperr_text_add(text, " (%s)", refusal.meaning);
}

void qperr_text_reject(struct qperr_text *text, const struct qperr_ulp *ulp,
		       const struct qperr_reject *reject)
{
	const char *meaning = qperr_reject_meaning(reject->status);

	qperr_text_add(text, reject->sent ? "we rejected the peer: " : "rejected by the peer: ");
	if (reject->status < 0)
		add_errno(text, reject->status);
	else if (meaning)
		qperr_text_add(text, "%s (reason %d)", meaning, reject->status);
	else
		qperr_text_add(text, "reason %d", reject->status);
	add_refusal(text, ulp, reject);
}

void qperr_text_cm_failure(struct qperr_text *text, u8 event, s32 status)
{
	if (event == RDMA_CM_EVENT_ADDR_ERROR)
		qperr_text_add(text, "the peer's address did not resolve: ");
	else if (event == RDMA_CM_EVENT_ROUTE_ERROR)
		qperr_text_add(text, "no route to the peer resolved: ");
	else if (event == RDMA_CM_EVENT_UNREACHABLE)
		qperr_text_add(text, "the peer is unreachable: ");
	else
		qperr_text_add(text, "the connection could not be set up: ");
	if (status < 0)
		add_errno(text, status);
	else
		qperr_text_add(text, "status %d", status);
}

void qperr_text_terminate(struct qperr_text *text, const struct qperr_terminate *terminate)
{
	const char *layer = qperr_terminate_layer(terminate);
	const char *type = qperr_terminate_type(terminate);
	const char *code = qperr_terminate_code(terminate);

	qperr_text_add(text, "TERMINATE %s", terminate->sent ? "sent" : "received");
	if (layer)
		qperr_text_add(text, ": %s %s", layer, type ?: "error");
	if (code)
		qperr_text_add(text, ", %s", code);
	qperr_text_add(text, " (layer %u, type %u, code %u)", terminate->layer, terminate->type,
		       terminate->code);
}

void qperr_text_syndrome(struct qperr_text *text, const struct rdma_qperr_syndrome *syndrome)
{
	qperr_text_add(text, "syndrome 0x%02x (%s)", syndrome->syndrome,
		       syndrome->status ? ib_wc_status_msg(syndrome->status) : "no public meaning");
	if (syndrome->vendor_syndrome)
		qperr_text_add(text, ", vendor syndrome 0x%02x (a vendor value with %s)",
			       syndrome->vendor_syndrome,
			       syndrome->vendor_documented ? "a published name" :
							     "no public meaning");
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
	qperr_text_add(text, "of %u entries serves %u QP%s", fault->depth, fault->qps,
		       fault->qps == 1 ? "" : "s");
	if (fault->demand)
		qperr_text_add(text, " with queues of %u", fault->demand);
}

static void add_cause(struct qperr_text *text, const struct qperr_ulp *ulp,
		      const struct qperr_facts *facts)
{
	const struct qperr_cause *cause = &facts->cause;

	switch ((enum qperr_cause_kind)cause->kind) {
	case QPERR_CAUSE_NONE:
		break;
	case QPERR_CAUSE_UNKNOWN:
		qperr_text_add(text, "%s ERR with no reason given",
			       cause->found ? "found in" : "entered");
		break;
	case QPERR_CAUSE_OWNER_RECOVERY:
		qperr_text_add(text, "gave up in %s", facts->recovery);
		break;
	case QPERR_CAUSE_PEER_DISCONNECT:
		qperr_text_add(text, "the peer disconnected first");
		break;
	case QPERR_CAUSE_COMPLETION:
		qperr_text_add(text, "%s (status %u", ib_wc_status_msg(cause->code), cause->code);
		if (facts->vendor_err)
			qperr_text_add(text, ", vendor_err 0x%x", facts->vendor_err);
		qperr_text_add(text, ")");
		break;
	case QPERR_CAUSE_EVENT:
		if (cause->code == IB_EVENT_CQ_ERR)
			add_cq_error(text, &facts->queue_fault);
		else
			qperr_text_add(text, "%s", ib_event_msg(cause->code));
		qperr_text_add(text, " (event %u)", cause->code);
		break;
	case QPERR_CAUSE_CM_REJECTED:
		qperr_text_reject(text, ulp, &facts->reject);
		break;
	case QPERR_CAUSE_CM_UNREACHABLE:
	case QPERR_CAUSE_CM_CONNECT_ERROR:
		qperr_text_cm_failure(text, cause->code, cause->status);
		break;
	case QPERR_CAUSE_TERMINATE:
		qperr_text_terminate(text, &facts->terminate);
		break;
	case QPERR_CAUSE_SYNDROME:
		qperr_text_syndrome(text, &facts->syndrome);
		break;
	}
}

/* An event or a completion says less than the adapter or the wire did about the same fault. */
void qperr_text_reason(struct qperr_text *text, const struct qperr_ulp *ulp,
		       const struct qperr_facts *facts)
{
	u8 kind = facts->cause.kind;

	add_cause(text, ulp, facts);
	if (kind != QPERR_CAUSE_EVENT && kind != QPERR_CAUSE_COMPLETION)
		return;
	if (facts->syndrome.syndrome && facts->syndrome.status != IB_WC_WR_FLUSH_ERR) {
		qperr_text_add(text, "; ");
		qperr_text_syndrome(text, &facts->syndrome);
	} else if (facts->terminate.seen) {
		qperr_text_add(text, "; ");
		qperr_text_terminate(text, &facts->terminate);
	}
}

const char *qperr_status_name(const struct qperr_facts *facts)
{
	if (facts->id)
		return "failed";
	return facts->ending.time ? "closed" : "live";
}

void qperr_text_headline(struct qperr_text *text, const char *device, const struct qperr_ulp *ulp,
			 const struct qperr_facts *facts)
{
	qperr_text_word(text, device);
	if (facts->port)
		qperr_text_add(text, "/%u", facts->port);
	qperr_text_add(text, " qp %u %s: ", facts->qpn, qperr_status_name(facts));
	qperr_text_owner(text, &facts->owner);
	if (facts->connection.name.has_queue)
		qperr_text_add(text, " queue %u", facts->connection.name.queue);
	if (facts->owner.pid)
		qperr_text_add(text, " pid %d", facts->owner.pid);
	if (!facts->id)
		return;
	qperr_text_add(text, facts->cause.kind == QPERR_CAUSE_OWNER_RECOVERY ? " " : ": ");
	qperr_text_reason(text, ulp, facts);
}
