// SPDX-License-Identifier: GPL-2.0
/* Turns a line of a log into a sign. */
#include <stdio.h>

#include "decode/error_info.h"
#include "diagnose/blame/inquiry.h"
#include "diagnose/log_hosts.h"

/* A launcher prints a death when it gets round to it. */
#define REPORT_DELAY 10

static const char *number_in_words(const char *prefix, int64_t number, int64_t least)
{
	return number < least ? NULL : intern_format("%s%jd", prefix, number);
}

static struct actor writer_of(struct inquiry *inquiry, const struct observation *seen)
{
	const struct log_line *line = seen->line;

	return (struct actor){
		.party = seen->host ? party_named(inquiry, seen->host) :
				      party_of_file(inquiry, line->file ?: "standard input"),
		.address = plain_address(seen->local.address),
		.gid = plain_address(seen->local.gid),
		.lid = number_in_words("lid ", seen->local.lid, 1),
		/* The kernel's name for it may be a PCI address, which no program prints. */
		.device = seen->device && !strchr(seen->device, ':') ? intern(seen->device) : NULL,
		.job = intern(line->job),
		.rank = number_in_words("",
					line->rank >= 0 || line->local_rank >= 0 ? line->rank :
										   line->task,
					0),
		.port = seen->port,
		.pid = seen->pid > 0 ? seen->pid : -1,
	};
}

static struct actor peer_of(struct inquiry *inquiry, const struct observation *seen)
{
	struct actor peer = nobody();
	char address[LOG_NAME_SIZE];
	const char *colon = seen->peer.address ? strchr(seen->peer.address, ':') : NULL;

	/* Without the service's port. */
	snprintf(address, sizeof(address), "%s", seen->peer.address ?: "");
	if (colon && !strchr(colon + 1, ':'))
		address[colon - seen->peer.address] = '\0';
	peer.party = seen->line->peer_host ? party_named(inquiry, seen->line->peer_host) : NULL;
	peer.address = plain_address(*address ? address : NULL);
	peer.gid = plain_address(seen->peer.gid);
	peer.lid = number_in_words("lid ", seen->peer.lid, 1);
	peer.device = intern(seen->line->peer_device);
	peer.rank = number_in_words("", seen->line->peer_rank, 0);
	return peer;
}

static enum sign_kind kind_of_line(const struct observation *seen)
{
	const struct likely_cause *likeliest = seen->error->likely_causes;
	struct cause cause = seen->cause;

	switch (bearing_of(seen)) {
	case BEARING_PORT_UP:
		return SIGN_PORT_UP;
	case BEARING_PORT_DOWN:
		return SIGN_PORT_FAULT;
	case BEARING_DEVICE_FAULT:
		return SIGN_DEVICE_FAULT;
	case BEARING_CQ_ERROR:
		return SIGN_OWN_ERROR;
	case BEARING_TIMEOUT:
		return SIGN_UNANSWERED;
	default:
		break;
	}
	if (equals(seen->line->code_kind, "status")) {
		add_evidence(&cause.evidence, evidence_of_status(seen->line->code));
		return kind_of_error(&cause);
	}
	if (cause.kind == CAUSE_CM_REJECTED || cause.kind == CAUSE_PEER_DISCONNECT)
		return SIGN_REFUSED;
	if (likeliest->hypothesis == HYP_NO_RECEIVE_POSTED)
		return SIGN_STALLED;
	if (seen->error->role == ROLE_CAUSE && (likeliest->hypothesis == HYP_RESOURCE_LIMIT ||
						likeliest->hypothesis == HYP_BAD_ADDRESS))
		return SIGN_OWN_ERROR;
	return kind_of_error(&cause);
}

/* The kernel's protocols and drivers name no process. */
static bool is_kernels(const struct observation *seen)
{
	static const char *const printers[] = { "nvme", "NVMe", "NFS",	"rpcrdma", "svcrdma",
						"iser", "iSER", "srp",	"SRP",	   "ib_",
						"RDS",	"rds",	"LNet", "Lustre",  "IPoIB" };
	size_t i;

	for (i = 0; i < sizeof(printers) / sizeof(*printers); i++) {
		if (starts_with(seen->reporter, printers[i]))
			return true;
	}
	return false;
}

static void describe_death(const struct observation *seen, struct sign *sign)
{
	const struct log_line *line = seen->line;

	sign->kind = kind_of_death(line->signal, line->out_of_memory);
	sign->what = death_in_words(line->signal, line->out_of_memory);
	sign->from_launcher = !equals(seen->reporter, "the kernel") &&
			      !equals(seen->reporter, "UCX") && !equals(seen->reporter, "Open MPI");
	sign->earliest -= sign->from_launcher * REPORT_DELAY;
	sign->is_of_whole_job = line->cancelled;
	if (line->cancelled) {
		sign->kind = SIGN_TERMINATED;
		sign->what = "says that the job was cancelled";
	} else if (line->node_failed) {
		sign->kind = SIGN_HOST_LOST;
		sign->what = "failed, as the launcher reports";
	}
}

/* False if it is none. */
static bool classify(const struct observation *seen, struct sign *sign)
{
	const struct log_line *line = seen->line;

	if (line->kind == LINE_DEATH) {
		describe_death(seen, sign);
		return true;
	}
	if (line->kind != LINE_ERROR || (seen->error->role == ROLE_CONTEXT && !bearing_of(seen)))
		return false;
	sign->kind = kind_of_line(seen);
	sign->is_doubtful = sign->kind == SIGN_OWN_ERROR;
	if (sign->kind == SIGN_PORT_FAULT)
		sign->what = "went down";
	else if (line->code_kind)
		sign->what = intern_format("reported %s (%s %jd)", seen->error->title,
					   line->code_kind, line->code);
	else
		sign->what = intern_format("reported %s", seen->error->title);
	return true;
}

void inquiry_add_line(struct inquiry *inquiry, const struct observation *seen)
{
	bool has_time = seen->when.clock == CLOCK_KIND_WALL;
	struct sign sign = {
		.who = writer_of(inquiry, seen),
		.whom = nobody(),
		.file = intern(seen->line->file ?: "standard input"),
		.line = seen->line->number,
		.earliest = has_time ? seen->when.earliest : -INFINITY,
		.latest = has_time ? seen->when.latest : INFINITY,
		.from_log = true,
		.of_kernel = is_kernels(seen),
	};

	inquiry_meet(inquiry, &sign.who);
	if (!classify(seen, &sign))
		return;
	if (is_complaint(&sign))
		sign.whom = peer_of(inquiry, seen);
	inquiry_add(inquiry, &sign);
}
