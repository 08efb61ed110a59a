// SPDX-License-Identifier: GPL-2.0
/* What rdma_qperr itself prints. The wordings are those of module/output. */
#include <stdio.h>

#include "decode/cm.h"
#include "decode/event.h"
#include "input/log/format.h"
#include "input/log/refused_call.h"
#include "model/reason.h"

#define OWN "rdma_qperr"
#define PEER_FIELDS ", peer {peer:w}", ", peer lid {peer_lid}"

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

static const struct error_info crashed = {
	NULL,
	"a process crashed",
	ROLE_CAUSE,
	"A signal ended a process that had connected QPs. Its peers fail next, as its victims.",
	"a disconnect, or status 12",
	{ { HYP_PEER_PROCESS_DIED, "a fault in the program, or a lack of memory",
	    "coredumpctl list; dmesg | grep -iE 'segfault|out of memory'" } }
};

static const struct error_info we_rejected = {
	NULL,
	"we rejected the peer",
	ROLE_CAUSE,
	"This end refused the peer's request to connect.",
	"a reject, with this reason",
	{ { HYP_REFUSED_BY_PEER,
	    "the owner's access control, a queue size or version that it does not accept, or no "
	    "resources",
	    CHECK_KERNEL_LOG } }
};

static const struct error_info login_refused = {
	NULL,
	"the NVMe target refused the Connect command",
	ROLE_CAUSE,
	"RDMA connected, and the target then refused the login.",
	"it refused, and has probably logged why",
	{ { HYP_REFUSED_BY_PEER, "a wrong subsystem NQN, or a host NQN that is not allowed",
	    "nvme discover -t rdma -a PEER; cat /etc/nvme/hostnqn" } }
};

static const struct error_info over_limit = {
	NULL,
	"a limit refused the call",
	ROLE_CAUSE,
	"The module saw which limit it was.",
	"nothing",
	{ { HYP_RESOURCE_LIMIT, "that limit is too low for this process", "rdma-qperr incidents" } }
};

static void add_words(struct log_error *error, struct span words)
{
	if (words.start)
		add_detail(error, "%.*s", (int)(words.end - words.start), words.start);
}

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
	else if (cause.kind == CAUSE_ADAPTER_CODE)
		error->info = driver_code_info(NULL);
	else
		error->info = cause.kind == CAUSE_OWNER_RECOVERY ? &gave_up_info : &no_reason;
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
	static struct expression own_words = {
		"(?:we rejected the peer: |the move to \\w+ was refused: |the Connect command:? "
		")(.+?)(?:, peer |\\(errno|$)"
	};
	static struct expression login = { "refused\\sthe\\sConnect" };
	static struct expression adapter_code = { "the adapter's \\w+ code \\w+" };
	struct span reason = { reading->match.end, line_around(reading).end };
	struct log_error *error = reading->error;
	struct cause cause;

	if (!read_own_qp(reading))
		return false;
	if (equals(error->peer, "lid"))
		*error->peer = '\0';
	cause = cause_of_reason(reason.start);
	add_words(error, expression_find(&own_words, reason));
	add_words(error, expression_find(&adapter_code, reason));
	if (cause.kind == CAUSE_MOVE_REFUSED) {
		set_refused_call(error, call_in(reason, NULL) ?: CALL_TO_RTR, cause.code);
	} else if (expression_is_in(&login,
				    (struct span){ reason.start, strchr(reason.start, 0) })) {
		error->info = &login_refused;
	} else if (cause.kind == CAUSE_CM_REJECTED && cause.direction == DIRECTION_SENT) {
		error->info = &we_rejected;
		error->cause = cause;
	} else {
		set_own_cause(error, cause);
	}
	if (cause.kind == CAUSE_TERMINATE)
		add_detail(error, cause.direction == DIRECTION_SENT ? "sent by this end" :
								      "received from the peer");
	return true;
}

static bool read_own_stall(struct reading *reading)
{
	add_evidence(&reading->error->evidence, NO_PROGRESS);
	return read_own_qp(reading);
}

static bool read_own_crash(struct reading *reading)
{
	if (!read_own_qp(reading))
		return false;
	reading->error->kind = LINE_DEATH;
	reading->error->facts.out_of_memory = strcasestr(reading->match.end, "OOM killer");
	return true;
}

/* "DEV CALL refused: OWNER pid N: REASON (errno N)" */
static bool read_own_refusal(struct reading *reading)
{
	static struct expression device = { "(\\S+) \\w+ refused:" };
	static struct expression reason = { " pid \\d+: (.*?) ?\\(errno" };
	static struct expression names_call = { "\\w+ refused" };
	static struct expression names_limit = { "asked for|is used up" };
	struct span line = line_around(reading), name = expression_find(&device, line);
	struct log_error *error = reading->error;
	char words[LOG_DETAIL_SIZE];
	enum call call = call_in((struct span){ line.start, reading->match.start }, NULL);

	if (name.start)
		snprintf(error->device, LOG_NAME_SIZE, "%.*s", (int)(name.end - name.start),
			 name.start);
	add_detail(error, "owner %s",
		   capture_text(&reading->match, SLOT_TEXT, words, sizeof(words)));
	add_words(error, expression_find(&names_call, line));
	add_words(error, expression_find(&reason, line));
	set_refused_call(error, call ?: CALL_OPEN_DEVICE, errno_of(reading));
	if (!call || expression_is_in(&names_limit, line))
		error->info = &over_limit;
	return true;
}

const struct format own_formats[] = {
	{ OWN,
	  "qp {qpn} failed: {text:w}",
	  { PEER_FIELDS, "pid {pid}:", "vendor_err {vendor}", "vendor syndrome {vendor}" },
	  .refine = read_own_failure },
	{ OWN,
	  "qp {qpn} stalled: {text:w}",
	  { PEER_FIELDS, "pid {pid}:" },
	  .info = &stalled,
	  .refine = read_own_stall },
	{ OWN,
	  "qp {qpn} crashed: {text:w}",
	  { PEER_FIELDS, "pid {pid}:", ": signal {signal}" },
	  .info = &crashed,
	  .refine = read_own_crash },
	{ OWN, "refused: {text:t} pid {pid}: {*}(errno {errno})",
	  MARKS("\\b(?:create_[qc][pq]|reg_mr|cgroup) refused:"), .refine = read_own_refusal },
	{}
};
