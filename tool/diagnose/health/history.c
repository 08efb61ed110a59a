// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "diagnose/health/history.h"
#include "model/causes.h"
#include "model/facts.h"

#define USE_SECONDS (24 * 3600)
/* More QPs than a driver or IPoIB makes for itself. */
#define BUSY_DEVICE_QPS 8
/* How long the owners can hold up a removal after their QPs have failed. */
#define REMOVAL_SECONDS 60

static int compare_events(const void *a, const void *b)
{
	const struct device_event *first = a, *second = b;

	return compare_numbers(first->time, second->time) ?:
		       (first->what > second->what) - (first->what < second->what);
}

/* Lines of "WALL MONOTONIC DEVICE WHAT". */
void history_load(struct history *history)
{
	const char *time, *device;
	char *line, *cursor;

	read_file(MODULE_DEBUGFS "/events", &history->text);
	for (cursor = history->text.data; (line = next_line(&cursor));) {
		strsep(&line, " ");
		time = strsep(&line, " ");
		device = strsep(&line, " ");
		if (!line || equals(device, "-"))
			continue;
		history->events = grow(history->events, history->count, sizeof(*history->events));
		history->events[history->count++] = (struct device_event){ strtod(time, NULL),
									   intern(device), line };
		map_add(&history->devices, device);
	}
	sort(history->events, history->count, sizeof(*history->events), compare_events);
}

void history_free(struct history *history)
{
	text_free(&history->text);
	free(history->events);
	map_free(&history->devices);
}

static bool is_event(const struct device_event *event, const char *device, const char *what)
{
	return equals(event->device, device) && starts_with(event->what, what) &&
	       strchr(" ", event->what[strlen(what)]);
}

double last_event(const struct history *history, const char *device, const char *what)
{
	size_t i;

	for (i = history->count; i--;) {
		if (is_event(&history->events[i], device, what))
			return history->events[i].time;
	}
	return 0;
}

double first_event_after(const struct history *history, const char *device, const char *what,
			 double time)
{
	size_t i;

	for (i = 0; i < history->count; i++) {
		if (history->events[i].time >= time && is_event(&history->events[i], device, what))
			return history->events[i].time;
	}
	return 0;
}

static const char *port_event(const struct rdma_port *port, const char *name)
{
	return intern_format("%s port %u", name, port->number);
}

double last_went_down(const struct history *history, const struct rdma_port *port)
{
	return last_event(history, port->device, port_event(port, "port_err"));
}

/* A driver may report one outage several times. */
unsigned int times_down_since(const struct history *history, const struct rdma_port *port,
			      double since)
{
	const char *down = port_event(port, "port_err"), *up = port_event(port, "port_active");
	const struct device_event *event;
	unsigned int times = 0;
	bool is_down = false;
	size_t i;

	for (i = 0; i < history->count; i++) {
		event = &history->events[i];
		if (is_event(event, port->device, down)) {
			times += !is_down && event->time >= since;
			is_down = true;
		} else if (is_event(event, port->device, up)) {
			is_down = false;
		}
	}
	return times;
}

static void read_records(struct records *records, const char *path)
{
	AUTO_TEXT struct text text = {};

	if (!read_file(path, &text))
		records_parse(records, text.data, text.length);
}

static bool shows_use(const struct record *record, bool was_up)
{
	if (record_get(record, KEY_ESTABLISHED_AT))
		return true;
	if (record_get(record, KEY_REFUSED_STATE) ||
	    (!was_up && !record_get(record, KEY_FIRST_SEEN_AT)))
		return false;
	/* Of datagram QPs only a process's count: the kernel has some on every port. */
	return record_number(record, KEY_PEER_QPN) > 0 ||
	       (is_process(record) && record_is(record, KEY_STATE, "RTS"));
}

static uint64_t dropped_records(const char *device)
{
	AUTO_FREE char *closed = read_value(MODULE_DEVICES "/%s/closed_dropped", device);

	return closed ? strtoull(closed, NULL, 10) : 0;
}

bool was_in_use(const struct rdma_port *port, double time, bool was_up)
{
	AUTO_FREE char *path = format_string(MODULE_DEBUGFS "/%s/records", port->device);
	AUTO_RECORDS struct records records = {};
	const struct record *record;
	bool has_any = false;
	size_t i;

	read_records(&records, path);
	for (i = 0; i < records.count; i++) {
		record = records.items[i];
		if (!shows_use(record, was_up))
			continue;
		has_any = true;
		if (port_of_record(record).number == port->number &&
		    (record_is(record, KEY_STATUS, "live") ||
		     origin_mono(record) > time - USE_SECONDS))
			return true;
	}
	/* Other devices' QPs may have pushed out all of this one's. */
	return was_up && !has_any && dropped_records(port->device) >= BUSY_DEVICE_QPS;
}

enum removal judge_removal(const char *device, double time)
{
	AUTO_RECORDS struct records failures = {};
	enum removal removal = REMOVED_IDLE;
	const struct record *record;
	struct cause cause;
	size_t i;

	read_records(&failures, MODULE_DEBUGFS "/failures");
	for (i = 0; i < failures.count; i++) {
		record = failures.items[i];
		if (!record_is(record, KEY_DEVICE, device) ||
		    fabs(origin_mono(record) - time) > REMOVAL_SECONDS)
			continue;
		cause = cause_of_record(record);
		if (has_evidence(cause.evidence, FAILED_WITH_DEVICE))
			return REMOVED_BY_FAULT;
		if (cause.kind == CAUSE_DEVICE_RESET)
			removal = REMOVED_IN_USE;
	}
	return removal;
}
