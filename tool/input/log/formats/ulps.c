// SPDX-License-Identifier: GPL-2.0
/* What the kernel's upper-layer protocols print, and rdma_qperr itself. */
#include <stdio.h>

#include "decode/cm.h"
#include "decode/event.h"
#include "decode/status.h"
#include "input/log/format.h"
#include "model/reason.h"

#define ANY_TRANSPORT \
	"Other transports print the same line, so the log alone does not show that this was RDMA."
#define NFS "rpcrdma (NFS)"
#define LUSTRE "Lustre"
#define LUSTRE_NUMBER "Lustre's number is a completion status, not an errno."
#define GAVE_UP .info = &gave_up, .cause = CAUSE_OWNER_RECOVERY

static const struct error_info gave_up = {
	NULL,
	"the owner timed out",
	ROLE_SYMPTOM,
	"A protocol's own timer ran out before RDMA reported anything. That is often the only sign "
	"of a cut link, and also of a slow or dead peer.",
	"nothing, or its own timeout",
	{ { HYP_PACKET_LOSS, "the link or the path drops packets",
	    "rdma link; ping PEER; " CHECK_COUNTERS },
	  { HYP_PEER_WENT_SILENT, "the peer died, hung or is overloaded", CHECK_PEER_LOG } }
};

static const struct error_info recovery = {
	NULL,
	"the owner tears the connection down",
	ROLE_CONSEQUENCE,
	"The protocol's answer to an earlier error, a timeout or the peer's disconnect.",
	NULL,
	{ { HYP_UNDETERMINED, "an earlier line, here or in the peer's log, has the reason",
	    CHECK_PEER_LOG } }
};

static const struct error_info connect_failed = {
	NULL,
	"connecting failed",
	ROLE_CONSEQUENCE,
	"The outcome of an attempt to connect. Errno 104 follows a reject, and 110 means that "
	"nothing answered.",
	NULL,
	{ { HYP_NEVER_REACHED_PEER,
	    "the line before has the reason; if there is none, the peer is down or unreachable",
	    "ping PEER; rdma link" } }
};

static const struct error_info no_reason = {
	NULL,
	"QP in ERR, with no reason given",
	ROLE_CAUSE,
	"The QP failed, and the kernel saw no completion or event that says why.",
	NULL,
	{ { HYP_UNDETERMINED, "its owner's log, or the peer's record, may have the status",
	    "rdma-qperr show DEV/QPN" } }
};

static const struct error_info stalled = {
	NULL,
	"QP stalled",
	ROLE_SYMPTOM,
	"The QP had work outstanding, and made no progress. It had not failed, so its owner got "
	"no error, and it may have moved again since.",
	"nothing",
	{ { HYP_NO_RECEIVE_POSTED, "the peer posts no receive, and rnr_retry 7 waits for ever",
	    "ssh PEER rdma statistic show link" },
	  { HYP_SLOW_PEER, "the peer's process is stopped or stuck",
	    "ssh PEER ps -eo pid,stat,wchan,comm" },
	  { HYP_PEER_WENT_SILENT,
	    "the peer or the path is dead or paused, and the retries have not run out",
	    "rdma-qperr show DEV/QPN; ping PEER" } }
};

static const struct error_info device_reset = {
	NULL,
	"adapter reset or removed",
	ROLE_CAUSE,
	"The adapter was reset, or its driver let go of it, while this connection worked.",
	"silence, or a disconnect",
	{ { HYP_DEVICE_RESET, "a firmware update, a reload of the driver or a change of settings",
	    "journalctl --since -1h | grep -iE 'devlink|modprobe|rmmod|openibd|reset'" },
	  { HYP_DEVICE_FAULT, "the driver reset it to recover from a fault", CHECK_FIRMWARE } }
};

static void set_own_cause(struct log_error *error, struct cause cause)
{
	if (has_evidence(cause.evidence, CQ_OVERRAN))
		set_cq_overrun(error);
	else if (cause.kind == CAUSE_COMPLETION)
		set_status(error, cause.code);
	else if (cause.kind == CAUSE_EVENT)
		set_event(error, cause.code);
	else if (cause.kind == CAUSE_SYNDROME)
		set_syndrome(error, cause.code);
	else if (cause.kind == CAUSE_TERMINATE)
		set_terminate(error, cause.code >> 12, cause.code >> 8 & 0xf, cause.code & 0xff);
	else if (cause.kind == CAUSE_CM_REJECTED)
		set_reject(error, cause.code);
	else if (cause.kind == CAUSE_CM_UNREACHABLE || cause.kind == CAUSE_CM_CONNECT_ERROR)
		set_cm_event(error, cause.code);
	else if (cause.kind == CAUSE_PEER_DISCONNECT)
		set_cm_event(error, CM_EVENT_DISCONNECTED);
	else if (cause.kind == CAUSE_DEVICE_RESET)
		error->info = &device_reset;
	else
		error->info = cause.kind == CAUSE_OWNER_RECOVERY ? &gave_up : &no_reason;
	error->cause = cause;
}

/* "DEV/PORT qp N STATUS: OWNER" */
static bool read_own_qp(struct reading *reading)
{
	const char *start, *end = reading->match.start - 1;
	char owner[LOG_NAME_SIZE];

	if (end <= reading->line)
		return false;
	for (start = end; start > reading->line && !strchr(" \n", start[-1]); start--)
		;
	if (!memchr(start, '/', end - start) && !strcasestr(reading->line, "rdma_qperr"))
		return false;
	snprintf(reading->error->device, LOG_NAME_SIZE, "%.*s", (int)strcspn(start, "/ \n"), start);
	capture_text(&reading->match, SLOT_TEXT, owner, sizeof(owner));
	add_detail(reading->error, "owner %.*s", (int)strcspn(owner, ":"), owner);
	return true;
}

/* After the owner comes "[ queue N][ pid N]: REASON". */
static bool read_own_failure(struct reading *reading)
{
	if (!read_own_qp(reading))
		return false;
	set_own_cause(reading->error, cause_of_reason(reading->match.end));
	return true;
}

static bool read_nvme_reject(struct reading *reading)
{
	int64_t status = number_at(reading, SLOT_A);

	if (status >= 0)
		add_detail(reading->error, "NVMe status %jd (%s)", status,
			   nvme_reject_text(status) ?: "undefined");
	return true;
}

static bool read_old_nvme_reject(struct reading *reading)
{
	set_cm_event(reading->error, CM_EVENT_REJECTED);
	add_detail(reading->error, "status %jd", number_at(reading, SLOT_A));
	return true;
}

static bool read_srp_login(struct reading *reading)
{
	int64_t reason = number_at(reading, SLOT_A);

	set_reject(reading->error, REJECT_CONSUMER);
	add_detail(reading->error, "SRP login reason 0x%08jx (%s)", reason,
		   srp_reject_text(reason) ?: "undefined");
	return true;
}

static bool read_connect_error(struct reading *reading)
{
	int error = -(int32_t)(number_at(reading, SLOT_A) | ~0xfffLL);

	reading->error->info = &connect_failed;
	add_detail(reading->error, "errno %d (%s)", error, strerror(error));
	return true;
}

/* The host and the target share the line. The operation comes before the match. */
static bool read_nvme_role(struct reading *reading)
{
	const char *start = reading->match.start;
	int length;

	if (strcasestr(reading->line, "nvmet"))
		reading->error->printer = "nvmet_rdma (NVMe target)";
	while (start > reading->line && !strchr(":]\n", start[-1]))
		start--;
	start += *start == ' ';
	length = (int)(reading->match.start - start) - 1;
	if (length > 0 && length < 16)
		add_detail(reading->error, "%.*s", length, start);
	return true;
}

/* A PCIe drive's timeout goes on to say what the driver does about it. */
static bool is_not_pcie(struct reading *reading)
{
	return *reading->match.end != ',';
}

static bool read_reject_words(struct reading *reading)
{
	char words[128];

	capture_text(&reading->match, SLOT_TEXT, words, sizeof(words));
	set_cm_event(reading->error, CM_EVENT_REJECTED);
	if (reject_by_words(words) > 0)
		set_reject(reading->error, reject_by_words(words));
	return true;
}

static bool read_iser_role(struct reading *reading)
{
	if (strcasestr(reading->line, "isert"))
		reading->error->printer = "isert (iSER target)";
	return true;
}

/* Its other lines print a negative errno. */
static bool is_lustre_status(struct reading *reading)
{
	return number_at(reading, SLOT_STATUS) > 0;
}

const struct format ulp_formats[] = {
	{ "rdma_qperr",
	  "qp {qpn} failed: {text:w}",
	  { ", peer {peer:w}", "vendor_err {vendor}", "vendor syndrome {vendor}" },
	  .refine = read_own_failure },
	{ "rdma_qperr",
	  "qp {qpn} stalled: {text:w}",
	  { ", peer {peer:w}" },
	  .info = &stalled,
	  .refine = read_own_qp },

	{ "nvme_rdma", "for CQE {*}failed with status {text:t} ({status})",
	  .refine = read_nvme_role },
	{ "nvme_rdma",
	  "Connect rejected: status {reason}",
	  { "nvme status {a}" },
	  .refine = read_nvme_reject },
	{ "nvme_rdma", "Connect rejected, status {a}", .refine = read_old_nvme_reject,
	  .caveat = "In this older line the number is ambiguous: it may be NVMe's own status, and "
		    "is 0 when the peer gave none." },
	{ "nvme_rdma", "rdma connection establishment failed ({a})", .refine = read_connect_error },
	{ "nvme_rdma", "rdma_resolve_addr wait failed ({a})", .refine = read_connect_error },
	{ "nvme_rdma", "rdma_connect{*}failed ({a})", .refine = read_connect_error },
	{ "nvme_rdma", "CM error event {cm}" },
	{ "nvme", "nvme{*}QID {a} timeout", GAVE_UP, .caveat = ANY_TRANSPORT,
	  .refine = is_not_pcie },
	{ "nvme", "nvme{*}starting error recovery", .info = &recovery, .caveat = ANY_TRANSPORT },
	{ "nvmet (NVMe target)", "keep-alive timer ({a} seconds) expired", GAVE_UP,
	  .caveat = ANY_TRANSPORT },
	{ "nvmet (NVMe target)", "nvmet: ctrl {a} fatal error occurred", .info = &recovery },
	{ "nvmet_rdma (NVMe target)", "received IB QP event: {text:t} ({event})" },

	{ NFS, "xprtrdma_wc_{op:w}: {*}status={text:w} ({status}/{vendor:x})" },
	{ "svcrdma (NFS server)", "svcrdma_wc_{op:w}: {*}status={text:w} ({status}/{vendor:x})" },
	{ NFS, "rpcrdma: {op:w}: {text:t} ({status}/{vendor:x})" },
	{ "svcrdma (NFS server)", "svcrdma: {op:w}: {text:t} ({status}/{vendor:x})" },
	{ NFS, "async_error_upcall: {event:t} on device {dev:w}" },
	{ NFS, "rpcrdma: {event:t} on device {dev:w}" },
	{ NFS, "rpcrdma: connection to {peer:w} rejected: {text:t}", .refine = read_reject_words },
	{ NFS, "rpcrdma: connection to {peer:w} closed", .info = &recovery },

	{ "iser", "failure: {text:t} ({status}) vend_err {vendor:x}", .refine = read_iser_role },
	{ "iser", "iser{*}qp event {text:t} ({event})" },
	{ "isert (iSER target)", "isert_qp_event_callback: {text:t} ({event})" },
	{ "iscsi", "ping timeout of {a} secs expired", GAVE_UP, .caveat = ANY_TRANSPORT },
	{ "iscsi", "detected conn error (10{a})", .info = &recovery, .caveat = ANY_TRANSPORT },

	{ "ib_srp", "ib_srp: failed {op:t} status {text:t} ({status})" },
	{ "ib_srp", "ib_srp: failed {op:t} status {status}" },
	{ "ib_srp", "failed {op:t} status {text:t} ({status}) for CQE" },
	{ "ib_srp", "REJ reason {reason:x}" },
	{ "ib_srp", "SRP LOGIN {*}REJECTED, reason {a:x}", .refine = read_srp_login },
	{ "ib_srp", "SRP abort called", GAVE_UP },
	{ "ib_srpt (SRP target)", "for ioctx {*}with status {status}" },
	{ "ib_srpt (SRP target)", "Received CM REJ for ch {peer:w}-{qpn}; reason {reason}" },
	{ "ib_srpt (SRP target)", "Rejecting login with reason {a:x}", .refine = read_srp_login },

	{ "ipoib", "failed {op:t} event (status={status}, wrid={a} vend_err {vendor:x}" },
	{ "ipoib", "cm recv error (status={status}, wrid={a} vend_err {vendor:x}" },
	/* Newer kernels print the type of service after the addresses. */
	{ "rds",
	  "completion on <{text:w},{peer:w},{a}>{*}had status {status}",
	  { "vendor err {vendor:x}" } },
	{ "rds",
	  "completion on <{text:w},{peer:w}>{*}had status {status}",
	  { "vendor err {vendor:x}" } },
	{ "rds", "completion on {peer:w} had status {status}" },
	{ "rds",
	  "frmr completion <{text:w},{peer:w}> status {status}",
	  { "vendor_err {vendor:x}" } },

	{ LUSTRE, "Rx from {peer:w} failed: {status}", .caveat = LUSTRE_NUMBER,
	  .refine = is_lustre_status },
	{ LUSTRE, "Tx -> {peer:w} cookie {*}: failed {status}", .caveat = LUSTRE_NUMBER,
	  .refine = is_lustre_status },
	{ LUSTRE, "RDMA (tx: {text:w}) failed: {status}", .caveat = LUSTRE_NUMBER,
	  .refine = is_lustre_status },
	{ LUSTRE, "FastReg failed: {status}", .caveat = LUSTRE_NUMBER, .refine = is_lustre_status },
	{ LUSTRE, "Async QP event type {event}", { "()) {peer:w}: Async" } },
	{ LUSTRE, "kiblnd_rejected()) {peer:w} rejected: no listener",
	  MEANS(REASON, REJECT_NO_LISTENER) },
	{ LUSTRE, "kiblnd_rejected()) {peer:w} rejected: reason {reason}" },
	{ LUSTRE, "kiblnd_rejected()) {peer:w} rejected: {op:t}", MEANS(REASON, REJECT_CONSUMER) },
	{ LUSTRE, "kiblnd_cm_callback()) {peer:w}: {cm:t} -{a}" },
	{ LUSTRE, "Timed out RDMA with {peer:w}", GAVE_UP },
	{ LUSTRE, "kiblnd{*}Timed out tx for {peer:w}:", GAVE_UP },
	{ LUSTRE, "kiblnd{*}Timed out tx:", GAVE_UP },
	{}
};
