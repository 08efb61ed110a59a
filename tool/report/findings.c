// SPDX-License-Identifier: GPL-2.0
#include "report/checks.h"
#include "report/findings.h"
#include "report/print.h"

static const char *const results[] = {
	[NOT_CHECKED] = "not checked", [HELD] = "held", [NOT_HELD] = "not held"
};

static enum outcome outcome_of(const struct finding *finding)
{
	if (finding->result == NOT_HELD)
		return finding->costs_only_time ? WORRYING : BROKEN;
	return finding->result == HELD ? FINE : NOTEWORTHY;
}

static void add_finding(json *checks, const struct finding *finding)
{
	bool checked = finding->result != NOT_CHECKED;
	json *check;

	add_check(checks, finding->name, outcome_of(finding), "%s: %s", results[finding->result],
		  finding->seen);
	check = item_at(checks, length_of(checks) - 1);
	put_string(check, "result", results[finding->result]);
	put_string(check, "expected", finding->expected);
	put_string(check, checked ? "seen" : "reason", finding->seen);
}

/* Returns the exit status. */
static int draw_findings(FILE *out, const struct findings *findings)
{
	static const struct column columns[] = { { "ASSUMPTION", "check" },
						 { "RESULT", "result" },
						 { "EXPECTED", "expected" },
						 { "SEEN", "seen" },
						 {} };
	unsigned int counts[NOT_HELD + 1] = {};
	json *rows = json_object_new_array();
	bool broken = false;
	size_t i;

	for (i = 0; i < ASSUMPTIONS; i++) {
		add_finding(rows, &findings->of[i]);
		put_string(item_at(rows, i), "seen", findings->of[i].seen);
		counts[findings->of[i].result]++;
		broken |= outcome_of(&findings->of[i]) == BROKEN;
	}
	fputc('\n', out);
	draw_heading(out, "Assumptions about this adapter: %u held, %u not held, %u not checked.",
		     counts[HELD], counts[NOT_HELD], counts[NOT_CHECKED]);
	draw_field(out, "Adapter", findings->adapter);
	draw_field(out, "Versions", findings->versions);
	fputc('\n', out);
	draw_table(out, rows, columns);
	json_object_put(rows);
	return broken;
}

int print_checks_and_findings(json *checks, const struct findings *findings)
{
	int status;
	size_t i;

	if (!print_options.json) {
		status = print_checks(checks);
		return draw_findings(stdout, findings) || status;
	}
	add_check(checks, "adapter", NOTEWORTHY, "%s", findings->adapter);
	add_check(checks, "versions", NOTEWORTHY, "%s", findings->versions);
	for (i = 0; i < ASSUMPTIONS; i++)
		add_finding(checks, &findings->of[i]);
	return print_checks(checks);
}
