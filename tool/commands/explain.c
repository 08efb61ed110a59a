// SPDX-License-Identifier: GPL-2.0
#include <unistd.h>

#include "base/memory.h"
#include "commands/command.h"
#include "input/archive.h"
#include "input/log/reader.h"
#include "report/explanation.h"
#include "report/print.h"

static const char *read_dump(void *reader, struct dump *dump, const char *name)
{
	const struct text *log = dump_member(dump, "kernel.log") ?: dump_member(dump, "records");
	AUTO_FREE char *host = dump_property(dump, "host");

	if (!log)
		return "this dump has no kernel log";
	log_read_text(reader, log, name, host && *host ? host : NULL);
	return NULL;
}

static void read_dumps(struct log_reader *reader, const struct paths *paths)
{
	static const char *const wanted[] = { "manifest", "kernel.log", NULL };
	struct saved_reader saved = { wanted, read_dump, reader };
	size_t i;

	for (i = 0; i < paths->count; i++)
		saved_read(&saved, paths->items[i]);
	reader->unread += saved.unread;
}

static int run(const struct arguments *arguments)
{
	struct error_groups groups = {};
	struct log_reader reader = { error_groups_add, .context = &groups };
	json *errors;
	int i;

	if (arguments->from) {
		read_dumps(&reader, arguments->from);
	} else if (!arguments->word_count) {
		if (isatty(STDIN_FILENO))
			warn("paste the log, and end it with Ctrl-D");
		log_read(&reader, "-");
	}
	for (i = 0; i < arguments->word_count; i++)
		log_read(&reader, arguments->words[i]);
	log_reader_free(&reader);
	errors = explanation_report(&groups);
	/* "No error" would be a claim about what was not read. */
	if (!reader.unread || length_of(errors))
		print_answer(errors, draw_explanation);
	else
		json_object_put(errors);
	error_groups_free(&groups);
	return !!reader.unread;
}

const struct command explain_command = {
	.name = "explain",
	.operands = "[FILE]...",
	.summary = "Explain the RDMA errors in any log, without the module or root",
	.help = "It reads standard input if no FILE is given. A FILE may be a log, a folder, a "
		"tar\n"
		"or zip archive, a sos report or /dev/kmsg. A log may be compressed, pasted from "
		"a\n"
		"web page, labelled by a launcher, or exported by journalctl, Docker or "
		"Kubernetes.\n"
		"Give it every host's log at once: it orders the errors by time, and tells a host\n"
		"that failed from its victims.\n"
		"With -d, it prints the likely causes of every error, and more of the places "
		"where\n"
		"each was seen.\n",
	.examples = "  dmesg | rdma-qperr explain\n"
		    "  journalctl -o json --since -1h | rdma-qperr explain\n"
		    "  rdma-qperr explain slurm-812.out logs/ sosreport-gpu7.tar.xz\n",
	.options = { "from" },
	.max_words = ANY_NUMBER,
	.run = run,
};
