// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>

#include "report/checks.h"
#include "report/print.h"

static const char *const outcomes[] = { "ok", "note", "warning", "failed" };

void add_check(json *checks, const char *name, enum outcome outcome, const char *format, ...)
{
	json *check = add_object(checks);
	va_list arguments;
	char detail[1024], *at;

	va_start(arguments, format);
	vsnprintf(detail, sizeof(detail), format, arguments);
	va_end(arguments);
	for (at = detail; *at; at++) {
		if (!is_printable(*at))
			*at = '?';
	}
	put_string(check, "check", name);
	put_string(check, "status", outcomes[outcome]);
	put_string(check, "detail", detail);
}

static void draw_checks(FILE *out, json *checks)
{
	static const struct column columns[] = {
		{ "CHECK", "check" }, { "STATUS", "status" }, { "DETAIL", "detail" }, {}
	};

	draw_table(out, checks, columns);
}

int print_checks(json *checks)
{
	bool broken = false;
	size_t i;

	for (i = 0; i < length_of(checks); i++)
		broken |= equals(get_string(item_at(checks, i), "status"), outcomes[BROKEN]);
	print_answer(checks, draw_checks);
	return broken;
}
