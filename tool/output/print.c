// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "output/print.h"

#define MAX_COLUMNS 16
#define FILE_WIDTH 100
#define MIN_WIDTH 40
#define LABEL_WIDTH 11
#define VALUE_COLUMN (2 + LABEL_WIDTH + 1)

struct print_options print_options;

void print_answer(json *answer, void (*draw)(FILE *out, json *answer))
{
	int flags = JSON_C_TO_STRING_NOSLASHESCAPE;

	if (print_options.pretty)
		flags |= JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED;
	if (print_options.json)
		puts(json_object_to_json_string_ext(answer, flags));
	else
		draw(stdout, answer);
	json_object_put(answer);
	if (fflush(stdout) || ferror(stdout))
		die("cannot write the output: %m");
}

static void set_bold(FILE *out, bool bold)
{
	if (isatty(fileno(out)) && !getenv("NO_COLOR") && !equals(getenv("TERM"), "dumb"))
		fputs(bold ? "\033[1;36m" : "\033[0m", out);
}

static void draw_row(FILE *out, json *row, const struct column *columns, const size_t *widths)
{
	int i, padding = 0;

	for (i = 0; columns[i].key; i++) {
		const char *cell = row ? get_string(row, columns[i].key) ?: "-" :
					 columns[i].heading;

		if (!widths[i])
			continue;
		fprintf(out, "%*s%s", padding, "", cell);
		padding = (int)(widths[i] - strlen(cell)) + 2;
	}
}

void draw_table(FILE *out, json *rows, const struct column *columns)
{
	size_t row, i, width, widths[MAX_COLUMNS] = {};

	for (i = 0; columns[i].key; i++) {
		for (row = 0; row < length_of(rows); row++) {
			width = strlen(get_string(item_at(rows, row), columns[i].key) ?: "");
			if (width > widths[i])
				widths[i] = width;
		}
		if (widths[i] && widths[i] < strlen(columns[i].heading))
			widths[i] = strlen(columns[i].heading);
	}
	set_bold(out, true);
	draw_row(out, NULL, columns, widths);
	set_bold(out, false);
	fputc('\n', out);
	for (row = 0; row < length_of(rows); row++) {
		draw_row(out, item_at(rows, row), columns, widths);
		fputc('\n', out);
	}
}

void draw_heading(FILE *out, const char *format, ...)
{
	va_list arguments;

	set_bold(out, true);
	va_start(arguments, format);
	vfprintf(out, format, arguments);
	va_end(arguments);
	set_bold(out, false);
	fputc('\n', out);
}

/* A pipe gets whole lines, which grep can search, unless COLUMNS says otherwise. */
static size_t width_of(FILE *out)
{
	struct winsize window;
	uint64_t columns = out == stdout ? SIZE_MAX : FILE_WIDTH;

	if (out == stdout && !parse_number(getenv("COLUMNS"), &columns))
		columns = ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) ? SIZE_MAX : window.ws_col;
	return columns < MIN_WIDTH ? FILE_WIDTH : columns;
}

/* Up to the last space that fits, or else the first word. */
static size_t line_length(FILE *out, const char *value)
{
	size_t length = width_of(out) - VALUE_COLUMN;

	if (strlen(value) <= length)
		return strlen(value);
	while (length && value[length] != ' ')
		length--;
	return length ?: strcspn(value, " ");
}

void draw_field(FILE *out, const char *label, const char *value)
{
	size_t length;

	for (; value && *value; value += length + strspn(value + length, " "), label = "") {
		length = line_length(out, value);
		fprintf(out, "  %-*s %.*s\n", LABEL_WIDTH, label, (int)length, value);
	}
}

void draw_list(FILE *out, const char *label, json *strings)
{
	size_t i;

	for (i = 0; i < length_of(strings); i++)
		draw_field(out, i ? "" : label, string_at(strings, i));
}

void draw_command(FILE *out, const char *label, const char *command)
{
	if (command)
		fprintf(out, "  %-*s %s$ %s\n", LABEL_WIDTH, label, *label ? "" : "  ", command);
}
