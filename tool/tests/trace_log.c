// SPDX-License-Identifier: GPL-2.0
/*
 * usage: trace-log [FILE]...
 * Prints, as JSON, every row of the log formats, and for each file the rows that read its lines
 * and the observations that came of them. The linker sends the calls of interpret() through here.
 */
#include <stdio.h>

#include "base/json.h"
#include "input/log/format.h"
#include "input/log/reader.h"

bool real_interpret(struct reading *reading) __asm__("__real_interpret");
bool traced_interpret(struct reading *reading) __asm__("__wrap_interpret");

static json *file_trace;

static void add_row(json *rows, const struct format *format)
{
	add_format(rows, "%s: %s", format->printer, format->pattern);
}

bool traced_interpret(struct reading *reading)
{
	bool known = real_interpret(reading);

	if (known)
		add_row(array_at(file_trace, "rows"), reading->format);
	return known;
}

static void add_observation(void *context, const struct observation *observation)
{
	static const char *const directions[] = {
		[DIRECTION_SENT] = "sent", [DIRECTION_RECEIVED] = "received"
	};
	json *entry = add_object(array_at(file_trace, "observations"));
	const struct log_line *line = observation->line;

	put_string(entry, "host", observation->host);
	put_string(entry, "device", observation->device);
	put_string(entry, "peer", observation->peer.address);
	put_number(entry, "qpn", observation->local.qpn);
	put_number(entry, "code", observation->cause.code);
	put_string(entry, "direction", directions[observation->cause.direction]);
	put_known_number(entry, "pid", observation->pid);
	put_known_number(entry, "rank", line->rank);
	put_known_number(entry, "local_rank", line->local_rank);
	put_known_number(entry, "signal", line->signal);
	put_known_number(entry, "exit_code", line->exit_code);
	put_string(entry, "job", line->job);
	if (line->kind == LINE_DEATH)
		put_string(entry, "death",
			   line->cancelled     ? "cancelled" :
			   line->node_failed   ? "node" :
			   line->out_of_memory ? "memory" :
						 "process");
	if (observation->when.clock == CLOCK_KIND_NONE)
		return;
	put_string(entry, "clock",
		   observation->when.clock == CLOCK_KIND_WALL ? "wall" : "monotonic");
	put_seconds(entry, "earliest", observation->when.earliest);
	put_seconds(entry, "latest", observation->when.latest);
}

static void add_entry(void *context, const struct exported_entry *exported)
{
	json *entry = add_object(array_at(file_trace, "entries"));

	put_string(entry, "host", exported->host);
	put_string(entry, "boot_id", exported->boot_id);
	put_seconds(entry, "time", exported->when.latest);
	put_string(entry, "qpn", exported_value(exported, "QPN"));
}

int main(int argc, char **argv)
{
	struct log_reader reader = { add_observation, add_entry };
	const struct format *const *table, *format;
	json *trace = json_object_new_object();
	int i;

	for (table = format_tables; *table; table++) {
		for (format = *table; format->pattern; format++)
			add_row(array_at(trace, "rows"), format);
	}
	for (i = 1; i < argc; i++) {
		file_trace = add_object(array_at(trace, "files"));
		log_read(&reader, argv[i]);
	}
	puts(json_object_to_json_string(trace));
	json_object_put(trace);
	log_reader_free(&reader);
	return !!reader.unread;
}
