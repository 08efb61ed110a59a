// SPDX-License-Identifier: GPL-2.0
#include <rdma/rdma_cm.h>

#include "output/names.h"

static void add_name(struct qperr_text *text, const char *const *names, size_t count, u32 index)
{
	if (index < count && names[index])
		qperr_text_add(text, "%s", names[index]);
	else
		qperr_text_add(text, "%u", index);
}

void qperr_text_qp_type(struct qperr_text *text, u32 type)
{
	static const char *const names[] = {
		[IB_QPT_SMI] = "SMI",	      [IB_QPT_GSI] = "GSI",
		[IB_QPT_RC] = "RC",	      [IB_QPT_UC] = "UC",
		[IB_QPT_UD] = "UD",	      [IB_QPT_RAW_PACKET] = "RAW_PACKET",
		[IB_QPT_XRC_INI] = "XRC_INI", [IB_QPT_XRC_TGT] = "XRC_TGT",
		[IB_QPT_MAX] = "unknown",
	};

	if (type >= IB_QPT_DRIVER)
		qperr_text_add(text, "DRIVER");
	else
		add_name(text, names, ARRAY_SIZE(names), type);
}

void qperr_text_qp_state(struct qperr_text *text, u8 state)
{
	static const char *const names[] = { "RESET", "INIT", "RTR", "RTS", "SQD", "SQE", "ERR" };

	static_assert(ARRAY_SIZE(names) == IB_QPS_ERR + 1);
	if (state == QPERR_STATE_UNKNOWN)
		qperr_text_add(text, "unknown");
	else
		add_name(text, names, ARRAY_SIZE(names), state);
}

void qperr_text_completion_name(struct qperr_text *text, u8 status)
{
	static const char *const names[] = {
		"success",	    "loc_len_err",	 "loc_qp_op_err",     "loc_eec_op_err",
		"loc_prot_err",	    "wr_flush_err",	 "mw_bind_err",	      "bad_resp_err",
		"loc_access_err",   "rem_inv_req_err",	 "rem_access_err",    "rem_op_err",
		"retry_exc_err",    "rnr_retry_exc_err", "loc_rdd_viol_err",  "rem_inv_rd_req_err",
		"rem_abort_err",    "inv_eecn_err",	 "inv_eec_state_err", "fatal_err",
		"resp_timeout_err", "general_err",
	};

	static_assert(ARRAY_SIZE(names) == IB_WC_GENERAL_ERR + 1);
	qperr_text_add(text, "wc_");
	add_name(text, names, ARRAY_SIZE(names), status);
}

void qperr_text_event_name(struct qperr_text *text, u8 type)
{
	static const char *const names[] = {
		"cq_err",
		"qp_fatal",
		"qp_req_err",
		"qp_access_err",
		"comm_est",
		"sq_drained",
		"path_mig",
		"path_mig_err",
		"device_fatal",
		"port_active",
		"port_err",
		"lid_change",
		"pkey_change",
		"sm_change",
		"srq_err",
		"srq_limit_reached",
		"qp_last_wqe_reached",
		"client_reregister",
		"gid_change",
		"wq_fatal",
		"device_speed_change",
	};

	static_assert(ARRAY_SIZE(names) == IB_EVENT_WQ_FATAL + 2);
	add_name(text, names, ARRAY_SIZE(names), type);
}

void qperr_text_cm_event_name(struct qperr_text *text, u8 type)
{
	static const char *const names[] = {
		"addr_resolved",   "addr_error",       "route_resolved", "route_error",
		"connect_request", "connect_response", "connect_error",	 "unreachable",
		"rejected",	   "established",      "disconnected",	 "device_removal",
		"multicast_join",  "multicast_error",  "addr_change",	 "timewait_exit",
	};

	static_assert(ARRAY_SIZE(names) == RDMA_CM_EVENT_TIMEWAIT_EXIT + 1);
	qperr_text_add(text, "cm_");
	add_name(text, names, ARRAY_SIZE(names), type);
}

static void add_detail(struct qperr_text *text, const char *label, s32 value)
{
	if (value)
		qperr_text_add(text, " %s %d", label, value);
}

void qperr_text_ring_event(struct qperr_text *text, const struct qperr_event *event)
{
	static const char *const calls[] = { "connect", "accept", "reject", "disconnect" };

	switch ((enum qperr_event_kind)event->kind) {
	case QPERR_EV_CREATE:
		qperr_text_add(text, "create");
		break;
	case QPERR_EV_ADOPT:
		qperr_text_add(text, "first_seen");
		break;
	case QPERR_EV_MODIFY:
		qperr_text_add(text, "modify ");
		qperr_text_qp_state(text, event->code);
		add_detail(text, "refused", event->value);
		break;
	case QPERR_EV_DESTROY:
		qperr_text_add(text, "destroy");
		add_detail(text, "refused", event->value);
		break;
	case QPERR_EV_ENTERED_ERR:
		qperr_text_add(text, "entered ERR");
		break;
	case QPERR_EV_COMPLETION:
		qperr_text_completion_name(text, event->code);
		if (event->value)
			qperr_text_add(text, " vendor_err 0x%x", event->value);
		break;
	case QPERR_EV_FLUSH:
		qperr_text_add(text, "flush x%d", event->value);
		break;
	case QPERR_EV_ASYNC:
		qperr_text_add(text, "event_");
		qperr_text_event_name(text, event->code);
		break;
	case QPERR_EV_PORT:
		qperr_text_event_name(text, event->code);
		add_detail(text, "port", event->value);
		break;
	case QPERR_EV_CM:
		qperr_text_cm_event_name(text, event->code);
		add_detail(text, "status", event->value);
		break;
	case QPERR_EV_CM_CALL:
		add_name(text, calls, ARRAY_SIZE(calls), event->code);
		add_detail(text, "refused", event->value);
		break;
	case QPERR_EV_TERMINATE:
		qperr_text_add(text, "terminate %s %d/%d/%d", event->code ? "sent" : "received",
			       event->value >> 16, event->value >> 8 & 0xff, event->value & 0xff);
		break;
	case QPERR_EV_ADAPTER_REASON:
		qperr_text_add(text, "adapter_code 0x%02x", event->value);
		break;
	case QPERR_EV_DEVICE_REMOVED:
		qperr_text_add(text, "device_removed");
		break;
	case QPERR_EV_STALL:
		qperr_text_add(text, event->code ? "stall_ended" : "stalled");
		break;
	case QPERR_EV_SYNDROME:
		qperr_text_add(text, "syndrome 0x%02x", event->code);
		break;
	}
	if (event->repeats)
		qperr_text_add(text, " x%u", event->repeats + 1);
}

const char *qperr_note_sentence(enum qperr_note note)
{
	static const char *const sentences[] = {
		[QPERR_NOTE_ADOPTED] =
			"the QP is older than the recorder, so its connect data was not seen",
		[QPERR_NOTE_CLOSING_AT_LOAD] =
			"it was in ERR just after the recorder loaded, perhaps from a clean close",
		[QPERR_NOTE_NO_IB_QP] = "only the adapter knows this QP, as with DEVX",
		[QPERR_NOTE_SEEN_LATE] = "its creation was not seen",
		[QPERR_NOTE_INFERRED] =
			"inferred: the adapter counted a failure just as this QP, and no other, went",
		[QPERR_NOTE_PROCESS_DIED] = "the process died without destroying the QP",
		[QPERR_NOTE_DEVICE_REMOVED] = "the device was removed",
		[QPERR_NOTE_COMPANION_GONE] = "the companion that followed it was unloaded",
		[QPERR_NOTE_RESET] = "the QP was reset, and goes on in a new record",
		[QPERR_NOTE_NO_STACK] = "the stack of the teardown could not be kept",
		[QPERR_NOTE_QUERY_OFF] = "not queried: query=0",
		[QPERR_NOTE_QUERY_UNSAFE] = "not queried: this driver has no harmless query",
		[QPERR_NOTE_QUERY_TYPE] = "not queried: a QP of this type cannot be asked",
		[QPERR_NOTE_QUERY_NO_CHANCE] =
			"not queried: it was stopped through DEVX, which cannot wait",
		[QPERR_NOTE_QUERY_SKIPPED] =
			"not queried: the device was slow, failing or in a fatal state",
		[QPERR_NOTE_QUERY_FAILED] = "the query failed",
		[QPERR_NOTE_SYNDROME_UNSUPPORTED] =
			"no syndrome: the firmware lacks the capability",
		[QPERR_NOTE_SYNDROME_SKIPPED] =
			"no syndrome: backing off after a slow or failed command",
		[QPERR_NOTE_SYNDROME_FATAL] = "no syndrome: the device is in a fatal state",
		[QPERR_NOTE_SYNDROME_FAILED] = "no syndrome: the firmware command failed",
		[QPERR_NOTE_SYNDROME_TOO_LATE] = "no syndrome: the QP was gone before the answer",
	};

	static_assert(ARRAY_SIZE(sentences) == QPERR_NOTES);
	return sentences[note];
}
