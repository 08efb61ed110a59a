// SPDX-License-Identifier: GPL-2.0
#include <unistd.h>

#include "base/input.h"
#include "commands/command.h"
#include "input/archive.h"
#include "input/log/scanner.h"
#include "report/explanation.h"
#include "report/print.h"

/* Returns false if some of it could not be read. */
static bool scan_file(struct scanner *scanner, const char *path)
{
	struct input input;
	int err = input_open(&input, path);
	size_t length;
	char *line;

	if (err) {
		warn("%s: %s", path, strerror(err));
		return false;
	}
	while ((line = input_line(&input, &length)))
		scanner_line(scanner, line, length, input.line_number);
	scanner_flush(scanner);
	if (input.problem)
		warn("%s: %s", input.name, input.problem);
	if (input.long_lines)
		warn("%s: %ju line%s longer than the limit of 1 MiB, and not read", input.name,
		     input.long_lines, input.long_lines == 1 ? " is" : "s are");
	input_close(&input);
	return !input.problem && !input.long_lines;
}

static const char *scan_dump(void *scanner, struct dump *dump, const char *name)
{
	uint64_t number = 0;
	char *line, *cursor;

	if (!dump_member(dump, "kernel.log"))
		return "this dump has no kernel log";
	for (cursor = dump_member(dump, "kernel.log")->data; (line = next_line(&cursor));)
		scanner_line(scanner, line, strlen(line), ++number);
	scanner_flush(scanner);
	return NULL;
}

static bool scan_dumps(struct scanner *scanner, const struct paths *paths)
{
	static const char *const wanted[] = { "manifest", "kernel.log", NULL };
	struct saved_reader reader = { wanted, scan_dump, scanner };
	size_t i;

	for (i = 0; i < paths->count; i++)
		saved_read(&reader, paths->items[i]);
	return !reader.unread;
}

static int run(const struct arguments *arguments)
{
	struct error_groups groups = {};
	struct scanner *scanner = scanner_new((struct observer){ error_groups_add, &groups });
	bool whole = true;
	json *errors;
	int i;

	if (arguments->from) {
		whole = scan_dumps(scanner, arguments->from);
	} else if (!arguments->word_count) {
		if (isatty(STDIN_FILENO))
			warn("paste the log, and end it with Ctrl-D");
		whole = scan_file(scanner, "-");
	}
	for (i = 0; i < arguments->word_count; i++)
		whole &= scan_file(scanner, arguments->words[i]);
	scanner_free(scanner);
	errors = explanation_report(&groups);
	/* "No error" would be a claim about what was not read. */
	if (whole || length_of(errors))
		print_answer(errors, draw_explanation);
	else
		json_object_put(errors);
	error_groups_free(&groups);
	return !whole;
}

const struct command explain_command = {
	.name = "explain",
	.operands = "[FILE]...",
	.summary = "Explain the RDMA errors in any log, without the module or root",
	.help = "It reads standard input if no FILE is given. A log may be compressed with gzip, "
		"xz,\n"
		"zstd or bzip2. It may be in UTF-16 if it starts with a byte order mark.\n"
		"With -d, it prints the likely causes of every error, and more of the places "
		"where\n"
		"each was seen.\n",
	.examples = "  dmesg | rdma-qperr explain\n"
		    "  rdma-qperr explain nccl.log /var/log/kern.log.2.gz\n",
	.options = { "from" },
	.max_words = ANY_NUMBER,
	.run = run,
};
