// SPDX-License-Identifier: GPL-2.0
#include <unistd.h>

#include "base/map.h"
#include "base/memory.h"
#include "decode/drivers.h"
#include "host/load_problem.h"
#include "model/counters.h"
#include "report/checks.h"
#include "report/recorder_checks.h"

static void check_sweep(json *checks, const struct counters *counters, const char *device)
{
	const char *state = counter_value(counters, device, "error_counters");
	const char *commands = counter_value(counters, device, "commands");
	const char *round = counter_value(counters, device, "round_ms");
	AUTO_TEXT struct text detail = {};

	if (equals(state, "distrusted"))
		text_add(&detail, "its error counters missed a failure, so a process's failure is "
				  "now found only by the slow round");
	else if (equals(state, "trusted"))
		text_add(&detail, "a rise in its error counters starts a search");
	if (equals(commands, "attached"))
		text_join(&detail, "; ", "its commands are followed, for DEVX QPs");
	else if (starts_with(commands, "failed"))
		text_join(&detail, "; ", "its commands are not followed, so DEVX QPs go unseen");
	if (round && !equals(round, "0"))
		text_join(&detail, "; ", "the last round of its QPs took %s ms", round);
	if (detail.length)
		add_check(checks, "sweep",
			  equals(state, "distrusted") || starts_with(commands, "failed") ?
				  WORRYING :
				  FINE,
			  "%s: %s", device, detail.data);
}

static void check_device(json *checks, const struct counters *counters, const char *device,
			 const char *driver, bool of_this_host)
{
	bool has_companion = starts_with(counter_value(counters, device, "provider"), "attached");
	const struct driver *row = driver_named(driver);

	if (row->companion && !has_companion && of_this_host &&
	    access(intern_format("/sys/module/%s", row->companion), F_OK))
		add_check(checks, "companion", BROKEN, "%s has none: %s", device,
			  load_problem(row->companion));
	else if (row->companion && !has_companion)
		add_check(checks, "companion", BROKEN, "%s has none; run 'modprobe %s'", device,
			  row->companion);
	else if (has_companion)
		add_check(checks, "companion", FINE, "%s has its companion", device);
	add_check(checks, "device", NOTEWORTHY, "%s (%s): %s", device, driver,
		  driver_blind_spots(row, has_companion));
	check_sweep(checks, counters, device);
}

static void check_devices(json *checks, const struct counters *counters, bool of_this_host)
{
	const struct counter *counter;
	unsigned int devices = 0;

	for (counter = counters->items; counter < counters->items + counters->count; counter++) {
		if (!equals(counter->name, "driver_name"))
			continue;
		check_device(checks, counters, counter->folder, counter->value, of_this_host);
		devices++;
	}
	if (!devices)
		add_check(checks, "device", WORRYING, "there is no RDMA device");
}

/* This and the next return false if failures can have gone unseen. */
static bool check_hooks(json *checks, const struct counters *counters)
{
	AUTO_TEXT struct text broken = {};
	const struct counter *counter;

	for (counter = counters->items; counter < counters->items + counters->count; counter++) {
		if (is_failed_hook(counter))
			text_join(&broken, "; ", "%s/%s %s", counter->folder, counter->name,
				  counter->value);
	}
	add_check(checks, "hooks", broken.length ? BROKEN : FINE, "%s",
		  broken.data ?: "each is attached, or waits for its module");
	return !broken.length;
}

static bool check_queries(json *checks, const struct counters *counters)
{
	static const char *const meanings[][2] = {
		{ "unverified", "closed unverified, and may have failed" },
		{ "queries_skipped", "not asked while queries were paused" },
		{ "queries_failed", "asked in vain, which pauses queries" },
	};
	AUTO_TEXT struct text gaps = {};
	const struct counter *counter;
	size_t i;

	if (equals(counter_value(counters, "parameters", "query"), "0"))
		text_add(&gaps,
			 "they are off, so a failure that raises no event is missed; set the "
			 "module's parameter query=1");
	for (counter = counters->items; counter < counters->items + counters->count; counter++) {
		for (i = 0; i < ARRAY_SIZE(meanings); i++) {
			if (equals(counter->name, meanings[i][0]) && counter_number(counter))
				text_join(&gaps, "; ", "%s: %s QP%s %s", counter->folder,
					  counter->value, plural(counter_number(counter)),
					  meanings[i][1]);
		}
	}
	add_check(checks, "queries", gaps.length ? WORRYING : FINE, "%s",
		  gaps.data ?: "they are on, and none was skipped");
	return !gaps.length;
}

/* Old closed records go all the time, by design. */
static bool counts_a_loss(const char *name)
{
	return ends_with(name, "_lost") || equals(name, "unrecorded") ||
	       equals(name, "probes_missed") ||
	       (ends_with(name, "_dropped") && !equals(name, "closed_dropped"));
}

static void check_losses(json *checks, const struct counters *counters, bool sees_all)
{
	uint64_t on_devices = 0, in_all = 0;
	AUTO_TEXT struct text losses = {};
	const struct counter *counter;
	bool counts_unverified = false;

	for (counter = counters->items; counter < counters->items + counters->count; counter++) {
		if (counts_a_loss(counter->name) && !equals(counter->value, "0"))
			text_join(&losses, ", ", "%s/%s %s", counter->folder, counter->name,
				  counter->value);
		if (equals(counter->name, "failed"))
			on_devices += counter_number(counter);
		else if (equals(counter->name, "last_id"))
			in_all = counter_number(counter);
		counts_unverified |= equals(counter->name, "unverified");
	}
	if (losses.length)
		add_check(checks, "losses", WORRYING, "%s", losses.data);
	else if (!sees_all)
		add_check(checks, "losses", WORRYING,
			  "none was counted, but failures may have gone unseen, as said above");
	else if (on_devices < in_all)
		add_check(checks, "losses", NOTEWORTHY,
			  "none was counted, but a device that had failures is gone, with its "
			  "counters");
	else if (!counts_unverified)
		add_check(checks, "losses", NOTEWORTHY,
			  "none was counted, but nothing says whether every close was verified");
	else
		add_check(checks, "losses", FINE, "nothing was lost");
}

void check_recorder(json *checks, const char *text, bool of_this_host)
{
	AUTO_COUNTERS struct counters counters = {};
	bool sees_all;

	counters_parse(&counters, text);
	if (!counters.count) {
		add_check(checks, "losses", WORRYING, "unknown: there are no counters to read");
		return;
	}
	check_devices(checks, &counters, of_this_host);
	sees_all = check_hooks(checks, &counters);
	sees_all &= check_queries(checks, &counters);
	check_losses(checks, &counters, sees_all);
}
