// SPDX-License-Identifier: GPL-2.0
/*
 * usage: trace-log [FILE]...
 * Prints, as JSON, every row of the log formats, and for each file the rows that read its lines
 * and the observations that came of them. The linker sends the calls of interpret() through here.
 */
#include <stdio.h>

#include "base/input.h"
#include "base/json.h"
#include "input/log/format.h"
#include "input/log/scanner.h"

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

	put_string(entry, "host", observation->host);
	put_string(entry, "device", observation->device);
	put_string(entry, "peer", observation->peer.address);
	put_number(entry, "qpn", observation->local.qpn);
	put_number(entry, "code", observation->cause.code);
	put_string(entry, "direction", directions[observation->cause.direction]);
	if (observation->when.clock == CLOCK_KIND_NONE)
		return;
	put_string(entry, "clock",
		   observation->when.clock == CLOCK_KIND_WALL ? "wall" : "monotonic");
	put_seconds(entry, "earliest", observation->when.earliest);
	put_seconds(entry, "latest", observation->when.latest);
}

static bool trace_file(struct scanner *scanner, const char *path)
{
	struct input input;
	size_t length;
	char *line;

	if (input_open(&input, path))
		return false;
	while ((line = input_line(&input, &length)))
		scanner_line(scanner, line, length, input.line_number);
	scanner_flush(scanner);
	input_close(&input);
	return !input.problem;
}

int main(int argc, char **argv)
{
	struct scanner *scanner = scanner_new((struct observer){ add_observation });
	const struct format *const *table, *format;
	json *trace = json_object_new_object();
	bool whole = true;
	int i;

	for (table = format_tables; *table; table++) {
		for (format = *table; format->pattern; format++)
			add_row(array_at(trace, "rows"), format);
	}
	for (i = 1; i < argc; i++) {
		file_trace = add_object(array_at(trace, "files"));
		whole &= trace_file(scanner, argv[i]);
	}
	puts(json_object_to_json_string(trace));
	json_object_put(trace);
	scanner_free(scanner);
	return !whole;
}
