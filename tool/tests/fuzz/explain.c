// SPDX-License-Identifier: GPL-2.0
#include "base/input.h"
#include "input/log/scanner.h"
#include "report/explanation.h"
#include "report/print.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct error_groups groups = {};
	struct scanner *scanner = scanner_new((struct observer){ error_groups_add, &groups });
	struct input input;
	size_t length;
	char *line;

	input_open(&input, as_file(data, size));
	while ((line = input_line(&input, &length)))
		scanner_line(scanner, line, length, input.line_number);
	scanner_flush(scanner);
	scanner_free(scanner);
	input_close(&input);
	print_answer(explanation_report(&groups), draw_explanation);
	error_groups_free(&groups);
	return 0;
}
