/* SPDX-License-Identifier: GPL-2.0 */
/* Tries the formats on one line, which may go on in the next ones. */
#ifndef TOOL_INPUT_LOG_MESSAGE_H
#define TOOL_INPUT_LOG_MESSAGE_H

#include "input/log/format.h"
#include "input/log/prefilter.h"
#include "input/log/sequence.h"

struct message {
	char *text; /* clean lines, with WRAP between them */
	const struct word_set *words;
	uint64_t line;
};

struct message_reader {
	struct prefilter prefilter;
	struct word_set distinctive; /* the words that need no other sign of RDMA beside them */
	struct matcher *matchers; /* one for each format */
	size_t specific_count; /* the generic ones come after these */
	size_t count;
	struct cqe_reader cqes;
	struct sequence sequence;
	/* What the start of the present message says, once it has been needed. */
	bool has_prefix;
	char host[LOG_NAME_SIZE];
	struct interval when;
};

void message_reader_init(struct message_reader *reader, struct observer observer);
/* Returns how many of the lines it has used up: at least one. */
unsigned int message_read(struct message_reader *reader, const struct message *message);
/* The rows of a dump need not have any distinctive word. */
bool message_reader_awaits_row(const struct message_reader *reader, uint64_t line);
/* Gives the observer what was held back. */
void message_reader_finish(struct message_reader *reader);
void message_reader_free(struct message_reader *reader);

#endif
