// SPDX-License-Identifier: GPL-2.0
#include <rdma/rdma_cm.h>

#include "base/ulp.h"
#include "codes/reject.h"
#include "codes/terminate.h"
#include "output/reason.h"

static void add_errno(struct qperr_text *text, s32 err)
{
	const char *meaning = qperr_cm_errno_words(err);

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
	struct qperr_ulp_refusal refusal;

	if (!memchr_inv(reject->data, 0, kept_length(reject)))
		return;
	if (!qperr_ulp_read_reject(ulp, reject, &refusal)) {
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
	const char *meaning = qperr_cm_reject_words(reject->status);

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
	const char *layer = qperr_terminate_layer_words(terminate->layer);
	const char *type = qperr_terminate_type_words(terminate->layer, terminate->type);
	const char *code = qperr_terminate_code_words(terminate->layer, terminate->type,
						      terminate->code);

	qperr_text_add(text, "TERMINATE %s", terminate->sent ? "sent" : "received");
	if (layer)
		qperr_text_add(text, ": %s %s", layer, type ?: "error");
	if (code)
		qperr_text_add(text, ", %s", code);
	qperr_text_add(text, " (layer %u, type %u, code %u)", terminate->layer, terminate->type,
		       terminate->code);
}

void qperr_text_syndrome(struct qperr_text *text, const struct qperr_syndrome *syndrome)
{
	qperr_text_add(text, "syndrome 0x%02x (%s)", syndrome->syndrome,
		       syndrome->status ? ib_wc_status_msg(syndrome->status) : "no public meaning");
	if (syndrome->vendor_syndrome)
		qperr_text_add(text, ", vendor syndrome 0x%02x (a vendor value with %s)",
			       syndrome->vendor_syndrome,
			       syndrome->vendor_documented ? "a published name" :
							     "no public meaning");
}

const char *qperr_code_list_name(u8 list)
{
	if (list == RDMA_QPERR_REQUESTER_CODE)
		return "requester";
	return list == RDMA_QPERR_RESPONDER_CODE ? "responder" : "event";
}

void qperr_text_adapter_reason(struct qperr_text *text, const struct qperr_adapter_reason *reason)
{
	if (reason->status)
		qperr_text_add(text, "%s (status %u), from ", ib_wc_status_msg(reason->status),
			       reason->status);
	qperr_text_add(text, "the adapter's %s code 0x%02x", qperr_code_list_name(reason->list),
		       reason->code);
}
