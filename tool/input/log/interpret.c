// SPDX-License-Identifier: GPL-2.0
/* Turns the captures of a line into a finding. */
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "decode/cm.h"
#include "decode/event.h"
#include "decode/mlx5.h"
#include "decode/status.h"
#include "input/log/format.h"

#define MAX_QPN 0xffffff

static const struct error_info unknown_status = {
	NULL,
	"unknown completion status",
	ROLE_CAUSE,
	"No completion status has this number or text. It may be a driver's own code, or an errno.",
	NULL,
	{ { "the kernel may have logged the fault", CHECK_KERNEL_LOG } }
};

static const struct error_info unknown_syndrome = {
	NULL,
	"a syndrome with no public meaning",
	ROLE_CAUSE,
	"The adapter failed the QP with a code that its vendor has not published.",
	NULL,
	{ { "an earlier error, such as a CQ overrun, may explain it", CHECK_KERNEL_LOG } }
};

bool has_capture(const struct reading *reading, enum slot slot)
{
	return reading->match.slots[slot].start;
}

int64_t number_at(const struct reading *reading, enum slot slot)
{
	return reading->match.slots[slot].is_number ? reading->match.slots[slot].number : -1;
}

void add_detail(struct finding *finding, const char *format, ...)
{
	char *detail = finding->origin.detail;
	size_t used = strlen(detail);
	va_list arguments;

	if (used + 3 >= DETAIL_SIZE)
		return;
	if (used)
		used += snprintf(detail + used, 3, ", ");
	va_start(arguments, format);
	vsnprintf(detail + used, DETAIL_SIZE - used, format, arguments);
	va_end(arguments);
}

static void set_code(struct finding *finding, const struct error_info *info, const char *kind,
		     int64_t code)
{
	finding->info = info;
	finding->code_kind = kind;
	finding->code = code;
}

void set_status(struct finding *finding, int64_t status)
{
	if (status_info(status)) {
		set_code(finding, status_info(status), "status", status);
		return;
	}
	finding->info = &unknown_status;
	if (status != -1)
		add_detail(finding, "status %jd", status);
}

void set_event(struct finding *finding, int64_t event)
{
	set_code(finding, event_info(event), "event", event);
}

void set_syndrome(struct finding *finding, int64_t syndrome)
{
	if (syndrome_status(syndrome) >= 0)
		set_status(finding, syndrome_status(syndrome));
	else
		finding->info = &unknown_syndrome;
}

/* An errno comes as -104, or from an unsigned format as 0xffffff98. */
void set_reject(struct finding *finding, int64_t reason)
{
	reason = (int32_t)reason;
	finding->info = reject_info(reason);
	if (reason < 0)
		add_detail(finding, "errno %d (%s), not a reason code", (int)-reason,
			   strerror((int)-reason));
	else if (finding->info->name)
		set_code(finding, finding->info, "reason", reason);
	else
		add_detail(finding, "reason %jd", reason);
}

void set_vendor_code(struct finding *finding, const char *driver, int64_t code)
{
	AUTO_TEXT struct text text = {};

	describe_vendor_code(&text, driver, code,
			     equals(finding->code_kind, "status") ? (int)finding->code : -1);
	snprintf(finding->origin.vendor_code, sizeof(finding->origin.vendor_code), "%s", text.data);
}

/* A text may have more after it, so each start of it is tried, the longest first. */
static int64_t code_in(const struct reading *reading, enum slot slot,
		       int (*by_words)(const char *words))
{
	char words[128];
	size_t length = strlen(capture_text(&reading->match, slot, words, sizeof(words)));
	int code = -1;

	if (reading->match.slots[slot].is_number)
		return number_at(reading, slot);
	for (; length && code < 0; length--) {
		if (isalnum((unsigned char)words[length]) || words[length] == '_')
			continue;
		words[length] = '\0';
		code = by_words(words);
	}
	return code;
}

static void choose_driver_info(struct reading *reading)
{
	const struct driver_code *code = driver_code(reading->format->codes,
						     number_at(reading, SLOT_CODE));

	reading->finding->info = driver_code_info(code);
	add_detail(reading->finding, "code 0x%02jx (%s)", number_at(reading, SLOT_CODE),
		   code ? code->name : "not in the driver's table");
}

static void choose_info(struct reading *reading)
{
	struct finding *finding = reading->finding;
	int64_t cm_event = has_capture(reading, SLOT_CM) ?
				   code_in(reading, SLOT_CM, cm_event_by_words) :
				   -1;

	if (reading->format->info)
		finding->info = reading->format->info;
	else if (reading->format->codes)
		choose_driver_info(reading);
	else if (has_capture(reading, SLOT_STATUS))
		set_status(finding, code_in(reading, SLOT_STATUS, status_by_words));
	else if (has_capture(reading, SLOT_EVENT))
		set_event(finding, code_in(reading, SLOT_EVENT, event_by_words));
	else if (has_capture(reading, SLOT_SYNDROME))
		set_syndrome(finding, number_at(reading, SLOT_SYNDROME));
	else if (has_capture(reading, SLOT_REASON) &&
		 (!has_capture(reading, SLOT_CM) || cm_event == CM_EVENT_REJECTED))
		set_reject(finding, number_at(reading, SLOT_REASON));
	else
		finding->info = cm_event_info(cm_event);
}

static void read_vendor_code(const struct reading *reading)
{
	const struct capture *capture = &reading->match.slots[SLOT_VENDOR];
	struct finding *finding = reading->finding;

	if (!capture->is_number)
		return;
	if (!capture->base_unknown) {
		set_vendor_code(finding,
				driver_of_device(finding->origin.device) ?:
					driver_of_device(finding->origin.printer),
				capture->number);
		return;
	}
	snprintf(finding->origin.vendor_code, sizeof(finding->origin.vendor_code),
		 "0x%02jx if the program printed hex, 0x%02llx if decimal", capture->number,
		 strtoull(capture->start, NULL, 10));
}

bool speaks_of_rdma(const char *line)
{
	static const char *const words[] = {
		"rdma",	 "ibv",	 "verbs", "infiniband", " roce",  "_roce",	"[roce",
		"iwarp", "cqe",	 " cq",	  "_cq",	" wc",	  "_wc",	"wc.",
		"wc-",	 "wc ",	 "wce ",  "wr_id",	"vendor", "completion", " qp",
		"mlx",	 "rkey", "lkey",  "queue pair"
	};
	AUTO_FREE char *lower = copy_string(line);
	size_t i;

	/* strcasestr() is many times slower. */
	for (i = 0; lower[i]; i++)
		lower[i] = (char)tolower((unsigned char)lower[i]);
	for (i = 0; i < ARRAY_SIZE(words); i++) {
		if (strstr(lower, words[i]))
			return true;
	}
	return starts_with(lower, "wc") || starts_with(lower, "cq") || starts_with(lower, "roce");
}

bool interpret(struct reading *reading)
{
	const struct format *format = reading->format;
	struct finding *finding = reading->finding;
	char words[NAME_SIZE];

	if (format->needs_context && !speaks_of_rdma(reading->line))
		return false;
	if (format->means.given)
		reading->match.slots[format->means.slot] =
			(struct capture){ "", 0, format->means.code, true };
	finding->origin.printer = format->printer;
	finding->caveat = format->caveat;
	finding->qpn = number_at(reading, SLOT_QPN) > MAX_QPN ? -1 : number_at(reading, SLOT_QPN);
	capture_text(&reading->match, SLOT_PEER, finding->peer, sizeof(finding->peer));
	if (has_capture(reading, SLOT_DEV))
		capture_text(&reading->match, SLOT_DEV, finding->origin.device, NAME_SIZE);
	if (has_capture(reading, SLOT_OP))
		add_detail(finding, "%s",
			   capture_text(&reading->match, SLOT_OP, words, sizeof(words)));
	if (has_capture(reading, SLOT_CQN))
		add_detail(finding, "CQ %jd (0x%jx)", number_at(reading, SLOT_CQN),
			   number_at(reading, SLOT_CQN));
	choose_info(reading);
	if (format->refine && !format->refine(reading))
		return false;
	read_vendor_code(reading);
	return finding->info || format->continues;
}
