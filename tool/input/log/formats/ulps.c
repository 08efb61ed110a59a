// SPDX-License-Identifier: GPL-2.0
/* What the kernel's upper-layer protocols print. */
#include "decode/cm.h"
#include "decode/event.h"
#include "decode/status.h"
#include "input/log/format.h"
#include "input/log/refused_call.h"

#define LUSTRE_NUMBER "Lustre's number is a completion status, not an errno."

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

static const struct error_info connect_refused = {
	NULL,
	"the NVMe target refused the Connect command",
	ROLE_CAUSE,
	"The transport connected, and the target then refused the queue.",
	"it refused, and has probably logged why",
	{ { HYP_REFUSED_BY_PEER,
	    "a queue's size or number, a controller ID or the authentication does not suit it",
	    CHECK_PEER_LOG } }
};

static const struct error_info connect_unfinished = {
	NULL,
	"the NVMe Connect command failed",
	ROLE_SYMPTOM,
	"The transport connected, but the first command on it did not succeed.",
	NULL,
	{ { HYP_REFUSED_BY_PEER, "the target refused it, or dropped the connection",
	    CHECK_PEER_LOG },
	  { HYP_MTU_BLACK_HOLE,
	    "its data is the first large packet, and the MTUs differ along the path", CHECK_MTU } }
};

static const struct error_info no_nvme_rdma = {
	NULL,
	"NVMe's RDMA transport is missing",
	ROLE_CAUSE,
	"The nvme_rdma module is not loaded.",
	"nothing",
	{ { HYP_DEVICE_UNUSABLE,
	    "it is not installed, or was built for another RDMA stack than the one in use",
	    "modprobe nvme_rdma; dmesg | tail" } }
};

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
	reading->error->info = &connect_failed;
	add_errno(reading->error, (int32_t)(number_at(reading, SLOT_A) | ~0xfffLL));
	return true;
}

/* The host and the target share the line. The operation comes before the match. */
static bool read_nvme_role(struct reading *reading)
{
	const char *start = reading->match.start;
	int length;

	if (strcasestr(reading->line, "nvmet"))
		reading->error->printer = NVME_TARGET;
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
		reading->error->printer = ISER_TARGET;
	return true;
}

/* Its other lines print a negative errno. */
static bool is_lustre_status(struct reading *reading)
{
	return number_at(reading, SLOT_STATUS) > 0;
}

const struct format ulp_formats[] = {
	{ NVME, "for CQE {*}failed with status {text:t} ({status})", .refine = read_nvme_role },
	{ NVME,
	  "Connect rejected: status {reason}",
	  { "nvme status {a}" },
	  .refine = read_nvme_reject },
	{ NVME, "Connect rejected, status {a}", .refine = read_old_nvme_reject,
	  .caveat = "In this older line the number is ambiguous: it may be NVMe's own status, and "
		    "is 0 when the peer gave none." },
	{ NVME, "rdma connection establishment failed ({a})", .refine = read_connect_error },
	{ NVME, "rdma_resolve_addr wait failed ({a})", .refine = read_connect_error },
	{ NVME, "rdma_connect{*}failed ({a})", MARKS("nvme"), .refine = read_connect_error },
	{ NVME, "CM error event {cm}" },
	{ "nvme", "nvme{*}QID {a} timeout", GAVE_UP, .caveat = ANY_TRANSPORT,
	  .refine = is_not_pcie },
	{ "nvme", "nvme{*}starting error recovery", .info = &recovery_info,
	  .caveat = ANY_TRANSPORT },
	{ "nvmet (NVMe target)", "keep-alive timer ({a} seconds) expired", GAVE_UP,
	  .caveat = ANY_TRANSPORT },
	{ "nvmet (NVMe target)", "nvmet: ctrl {a} fatal error occurred", .info = &recovery_info },
	{ NVME_TARGET, "received IB QP event: {text:t} ({event})" },
	{ "nvme", "Connect Invalid Data Parameter, subsysnqn {op:w}",
	  .info = &wrong_subsystem_info },
	{ "nvme", "Connect for subsystem {op:w} is not allowed", .info = &host_not_allowed_info },
	{ "nvme", "Connect Invalid {op:t}", .info = &connect_refused },
	{ "nvme", "Connect command failed: {op:t}", MARKS("nvme\\d"), .info = &connect_refused },
	{ "nvme", "Connect command failed, {op:t}", MARKS("nvme\\d"), .info = &connect_unfinished,
	  .caveat = ANY_TRANSPORT },
	{ "nvme", "no handler found for transport rdma", .info = &no_nvme_rdma },
	{ "nvmet (NVMe target)", "connect request for invalid subsystem {op:w}!",
	  .info = &wrong_subsystem_info },
	{ "nvmet (NVMe target)", "connect by host {op:w} for subsystem {text:w} not allowed",
	  .info = &host_not_allowed_info },

	{ NFS, "xprtrdma_wc_{op:w}: {*}status={text:w} ({status}/{vendor:x})" },
	{ NFS_SERVER, "svcrdma_wc_{op:w}: {*}status={text:w} ({status}/{vendor:x})" },
	{ NFS, "rpcrdma: {op:w}: {text:t} ({status}/{vendor:x})" },
	{ NFS_SERVER, "svcrdma: {op:w}: {text:t} ({status}/{vendor:x})" },
	{ NFS, "async_error_upcall: {event:t} on device {dev:w}" },
	{ NFS, "rpcrdma: {event:t} on device {dev:w}" },
	{ NFS, "rpcrdma: connection to {peer:w} rejected: {text:t}", .refine = read_reject_words },
	{ NFS, "rpcrdma: connection to {peer:w} closed", .info = &recovery_info },

	{ ISER, "failure: {text:t} ({status}) vend_err {vendor:x}", .refine = read_iser_role },
	{ ISER, "iser{*}qp event {text:t} ({event})" },
	{ ISER_TARGET, "isert_qp_event_callback: {text:t} ({event})" },
	{ "iscsi", "ping timeout of {a} secs expired", GAVE_UP, .caveat = ANY_TRANSPORT },
	{ "iscsi", "detected conn error (10{a})", .info = &recovery_info, .caveat = ANY_TRANSPORT },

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
	{ "ipoib", "multicast join failed for {op:w}, status {errno}",
	  MEANS(CM, CM_EVENT_MULTICAST_ERROR), .refine = read_errno },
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
	{ LUSTRE, "kiblnd{*}Failed to bind", .call = CALL_BIND },
	{}
};
