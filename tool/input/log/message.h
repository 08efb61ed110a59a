/* SPDX-License-Identifier: GPL-2.0 */
/* Tries the formats on one line, which may go on in the next ones. */
#ifndef TOOL_INPUT_LOG_MESSAGE_H
#define TOOL_INPUT_LOG_MESSAGE_H

#include "input/log/envelope.h"
#include "input/log/prefix.h"
#include "input/log/rows.h"
#include "input/log/sequence.h"

struct message {
	char *text; /* clean lines, with WRAP between them */
	const struct word_set *words;
	const struct envelope *envelope;
	struct prefix *prefix;
};

struct message_reader {
	struct rows rows;
	struct cqe_reader cqes;
	struct sequence sequence;
	const struct log_file *file;
	uint64_t listed_hosts; /* in this file's lists of hosts */
	/* Every rank prints the same evidence. This has its struct log_error, by its text. */
	struct map known_evidence;
};

void message_reader_init(struct message_reader *reader, struct observer observer);
/* Whether anything could be in the message, which need not be clean yet. */
bool message_reader_wants(struct message_reader *reader, const struct message *message);
/* After that. Returns how many of the lines it has used up: at least one. */
unsigned int message_read(struct message_reader *reader, const struct message *message);
/* Returns false if the line must be read like any other, since the record has lost its headline. */
bool message_read_record_line(struct message_reader *reader, const struct message *message);
/* The rows of a dump need not have any distinctive word. */
bool message_reader_awaits_row(const struct message_reader *reader, uint64_t line);
/* Gives the observer what was held back. */
void message_reader_finish(struct message_reader *reader);
void message_reader_free(struct message_reader *reader);

#endif
