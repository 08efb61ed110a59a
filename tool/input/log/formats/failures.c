// SPDX-License-Identifier: GPL-2.0
/* The last resort: a line that says that something failed. It names a call, or it is quoted. */
#include "base/memory.h"
#include "input/log/format.h"
#include "input/log/refused_call.h"

#define MAX_QUOTE 160
#define NARROWEST_WRAP 70
#define WIDEST_WRAP 80
#define FIELDS                                                                                 \
	{                                                                                      \
		"QP {qpn} ", "qp_num{=}{qpn}", "local_qp={qpn}", "syndrome {syndrome:x}",      \
			"gid_index={gid_index}", "local_gid={gid:w}", "peer_gid={peer_gid:w}", \
			"dgid={peer_gid:w}", "dlid={peer_lid}", "remote GID: {peer_gid:w}"     \
	}
#define FAILURE(words)                                                                        \
	{                                                                                     \
		UNKNOWN_PROGRAM, words, FIELDS, .info = &not_understood_info,                 \
						.refine = read_failure, .needs_context = true \
	}

const struct error_info not_understood_info = {
	NULL,
	"an RDMA failure that is not understood",
	ROLE_SYMPTOM,
	"The line speaks of RDMA and of a failure, but its wording is not known, so it is only "
	"quoted.",
	NULL,
	{ { HYP_UNDETERMINED, "the kernel, or the other end, may have logged the reason",
	    CHECK_KERNEL_LOG } }
};

static struct expression failure = {
	"\\b(?:fail(?:ed|ure|s)?|error|err|fatal|unable|cannot|can't|couldn't|"
	"could not|timed out|timeout(?=[,.!]|$)|rejected|refused|ret=-\\d+)\\b|"
	"[a-z](?-i:Error)\\b"
};

/* Chatter, probes that may fail, counts, source code, compilers and call stacks. */
static struct expression harmless = {
	"[NR]CCL (?:INFO|TRACE)|UCX (?:INFO|DEBUG|TRACE)|NVSHMEM INFO|<(?:info|"
	"debug|trace)>|\\w: (?-i:DEBUG|NOTICE):|rdma_qperr|sent help message|"
	"set_rnr_timer|\\b(?:no|0|without) (?:error|fail)|\\b(?:failed|"
	"error)[:= ]+0\\b(?![x.])|printf ?\\(|perror ?\\(|^\\W*(?:if|return|"
	"#define) |undefined (?:reference|symbol)|undeclared|"
	"\\.[ch]\\w*:\\d+:\\d+: |\\+0x\\w+/0x|^#\\d+ "
};

static struct expression plainly_rdma = {
	"(?<![a-z])(?:rdma|ibv_|(?:lib)?ibverbs|verbs\\b|infiniband|roce\\b|iwarp|"
	"o2ib|ibgda|ibrc\\b|dapl|openib|openfabrics|mlx[45]_(?:\\d|ib|bond)|mlx5dv|"
	"bnxt_re|irdma|NET/(?:IB|OFI)|IBV?Socket|queue pair|ib_(?:md|iface|device|"
	"verbs|mlx5)\\w*\\.c|[ur][cd]_(?:verbs|mlx5)|efa:|ofi_rx[md]|na_ofi|"
	"fi_[ce]q_readerr|(?-i:QP)\\b)"
};

/* A host may be called anything, and the time would keep equal lines from folding. */
static struct span after_prefix(const struct reading *reading)
{
	static struct expression prefix = {
		"^(?:\\[[^]]*\\d[^]]*\\]:? ?|[IWEF]\\d{4} |[-+\\d:.,/TZ]+ )+"
	};
	struct span line = line_around(reading), found;
	const char *host = reading->error->host;
	const char *named = *host ? memmem(line.start, reading->match.start - line.start, host,
					   strlen(host)) :
				    NULL;

	if (named)
		line.start = memchr(named, ' ', reading->match.start - named) ?: named;
	line.start += *line.start == ' ';
	found = expression_find(&prefix, line);
	if (found.start && found.end <= reading->match.start)
		line.start = found.end;
	return line;
}

static void quote(struct reading *reading, struct span text)
{
	bool is_cut;

	if (reading->match.start - text.start > MAX_QUOTE / 2 && text.end - text.start > MAX_QUOTE)
		text.start = reading->match.start - MAX_QUOTE / 2;
	is_cut = text.end - text.start > MAX_QUOTE;
	add_detail(reading->error, "\"%.*s%s\"", is_cut ? MAX_QUOTE : (int)(text.end - text.start),
		   text.start, is_cut ? "..." : "");
}

/* The errno may come first. There NVSHMEM may have a code of its own instead, which is below 8. */
static int errno_of_call(struct span line, struct span call)
{
	static struct expression result = {
		"(?|non-zero (status: (?:[89]|\\d\\d+) )|(error -?\\d+) (?:on|from|"
		"in) \\w+$)"
	};
	struct span before = expression_find(&result, (struct span){ line.start, call.end });

	return errno_in((struct span){ call.end, line.end }) ?:
		       before.start			     ? errno_in(before) :
							       errno_in_words(line);
}

static bool says_that_it_failed(struct span line)
{
	return (expression_is_in(&failure, line) || errno_in_words(line)) &&
	       !expression_is_in(&harmless, line);
}

/* A mail program breaks a line before the first word that does not fit. */
static bool may_be_wrapped(const struct reading *reading)
{
	struct span line = line_around(reading);
	const char *next = reading->next_line.start;
	size_t length = line.end - line.start;

	return next && length <= WIDEST_WRAP &&
	       length + 1 + strcspn(next, " \n") > NARROWEST_WRAP && line.end[-1] != '.' &&
	       !call_in(reading->next_line, NULL);
}

static bool read_call(struct reading *reading, struct span line, bool needs_errno)
{
	struct log_error *error = reading->error;
	struct span words;
	enum call call = says_that_it_failed(line) ? call_in(line, &words) : CALL_NONE;
	int number = call ? errno_of_call(line, words) : 0;

	if (!call || (needs_errno && !number))
		return false;
	add_detail(error, "%.*s", (int)(words.end - words.start), words.start);
	set_refused_call(error, call, number);
	if (has_capture(reading, SLOT_SYNDROME))
		add_detail(error, "firmware syndrome 0x%jx", number_at(reading, SLOT_SYNDROME));
	return true;
}

static bool read_wrapped_call(struct reading *reading, struct span line)
{
	struct span next = reading->next_line;
	AUTO_FREE char *joined = format_string("%.*s %.*s", (int)(line.end - line.start),
					       line.start, (int)(next.end - next.start),
					       next.start);

	if (!read_call(reading, (struct span){ joined, joined + strlen(joined) }, true))
		return false;
	reading->match.end = next.end;
	return true;
}

static bool read_failure(struct reading *reading)
{
	static struct expression nvshmem = {
		"\\.(?:cpp|cu):\\d+: ?(?:non-zero status|NULL value)"
	};
	struct span line = after_prefix(reading);

	if (may_be_wrapped(reading) &&
	    (read_call(reading, line, true) || read_wrapped_call(reading, line)))
		return true;
	if (read_call(reading, line, false))
		return true;
	if (!expression_is_in(&plainly_rdma, line) || !says_that_it_failed(line))
		return false;
	/* NVSHMEM prints a line at each level that it returns through. */
	if (expression_is_in(&nvshmem, line) && reading->previous &&
	    equals(reading->previous->printer, NVSHMEM))
		reading->error->info = &setup_failed_info;
	quote(reading, line);
	return true;
}

const struct format failure_formats[] = { FAILURE("fail"),
					  FAILURE("error"),
					  FAILURE("fatal"),
					  FAILURE("unable"),
					  FAILURE("cannot"),
					  FAILURE("couldn't"),
					  FAILURE("could not"),
					  FAILURE("can't create"),
					  FAILURE("can't modify"),
					  FAILURE("timed out"),
					  FAILURE("timeout"),
					  FAILURE("rejected"),
					  FAILURE("refused"),
					  /* As perror() prints them. */
					  FAILURE("ibv_"),
					  FAILURE("rdma_"),
					  {} };
