// SPDX-License-Identifier: GPL-2.0
#include "base/input.h"
#include "input/log/reader.h"
#include "input/log/scanner.h"

void log_read(struct log_reader *reader, const char *path)
{
	struct input input;
	int err = input_open(&input, path);
	size_t length;
	char *line;

	if (err) {
		warn("%s: %s", path, strerror(err));
		reader->unread++;
		return;
	}
	reader->scanner =
		reader->scanner ?:
				  scanner_new((struct observer){ reader->observe, reader->context });
	while ((line = input_line(&input, &length)))
		scanner_line(reader->scanner, line, length, input.line_number);
	scanner_flush(reader->scanner);
	if (input.problem)
		warn("%s: %s", input.name, input.problem);
	if (input.long_lines)
		warn("%s: %ju line%s longer than the limit of 1 MiB, and not read", input.name,
		     input.long_lines, input.long_lines == 1 ? " is" : "s are");
	reader->files++;
	reader->unread += input.problem || input.long_lines;
	input_close(&input);
}

void log_reader_free(struct log_reader *reader)
{
	if (reader->scanner)
		scanner_free(reader->scanner);
	reader->scanner = NULL;
}

const char *exported_value(const struct exported_entry *entry, const char *name)
{
	size_t i;

	for (i = 0; i < entry->field_count; i++) {
		if (equals(entry->fields[i].name, name))
			return entry->fields[i].value;
	}
	return NULL;
}
