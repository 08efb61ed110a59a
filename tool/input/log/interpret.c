// SPDX-License-Identifier: GPL-2.0
/* Turns the captures of a line into an error. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "decode/cm.h"
#include "decode/event.h"
#include "decode/status.h"
#include "input/log/format.h"

#define MAX_QPN 0xffffff

bool has_capture(const struct reading *reading, enum slot slot)
{
	return reading->match.slots[slot].start;
}

int64_t number_at(const struct reading *reading, enum slot slot)
{
	return reading->match.slots[slot].is_number ? reading->match.slots[slot].number : -1;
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

	reading->error->info = driver_code_info(code);
	add_detail(reading->error, "code 0x%02jx (%s)", number_at(reading, SLOT_CODE),
		   code ? code->name : "not in the driver's table");
}

static void choose_info(struct reading *reading)
{
	struct log_error *error = reading->error;
	int64_t cm_event = has_capture(reading, SLOT_CM) ?
				   code_in(reading, SLOT_CM, cm_event_by_words) :
				   -1;

	error->cause = (struct cause){ .kind = reading->format->cause ?: CAUSE_OTHER, .code = -1 };
	if (reading->format->info == &cq_overrun_info)
		set_cq_overrun(error);
	else if (reading->format->info)
		error->info = reading->format->info;
	else if (reading->format->codes)
		choose_driver_info(reading);
	else if (has_capture(reading, SLOT_STATUS))
		set_status(error, code_in(reading, SLOT_STATUS, status_by_words));
	else if (has_capture(reading, SLOT_EVENT))
		set_event(error, code_in(reading, SLOT_EVENT, event_by_words));
	else if (has_capture(reading, SLOT_SYNDROME))
		set_syndrome(error, number_at(reading, SLOT_SYNDROME));
	else if (has_capture(reading, SLOT_REASON) &&
		 (!has_capture(reading, SLOT_CM) || cm_event == CM_EVENT_REJECTED))
		set_reject(error, number_at(reading, SLOT_REASON));
	else
		set_cm_event(error, cm_event);
}

static void read_vendor_code(const struct reading *reading)
{
	const struct capture *capture = &reading->match.slots[SLOT_VENDOR];
	struct log_error *error = reading->error;

	if (!capture->is_number)
		return;
	if (!capture->base_unknown) {
		set_vendor_code(error,
				driver_of_device(error->device) ?: driver_of_device(error->printer),
				capture->number);
		return;
	}
	snprintf(error->vendor_code, sizeof(error->vendor_code),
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
	struct log_error *error = reading->error;
	char words[LOG_NAME_SIZE];

	if (format->needs_context && !speaks_of_rdma(reading->line))
		return false;
	if (format->means.given)
		reading->match.slots[format->means.slot] =
			(struct capture){ "", 0, format->means.code, true };
	error->printer = format->printer;
	error->caveat = format->caveat;
	if (has_capture(reading, SLOT_QPN) && number_at(reading, SLOT_QPN) <= MAX_QPN)
		error->qpn = number_at(reading, SLOT_QPN);
	if (has_capture(reading, SLOT_PEER))
		capture_text(&reading->match, SLOT_PEER, error->peer, sizeof(error->peer));
	if (has_capture(reading, SLOT_DEV))
		capture_text(&reading->match, SLOT_DEV, error->device, LOG_NAME_SIZE);
	if (has_capture(reading, SLOT_OP))
		add_detail(error, "%s",
			   capture_text(&reading->match, SLOT_OP, words, sizeof(words)));
	if (has_capture(reading, SLOT_CQN))
		add_detail(error, "CQ %jd (0x%jx)", number_at(reading, SLOT_CQN),
			   number_at(reading, SLOT_CQN));
	choose_info(reading);
	if (format->refine && !format->refine(reading))
		return false;
	read_vendor_code(reading);
	return error->info || format->continues || format->precedes;
}
