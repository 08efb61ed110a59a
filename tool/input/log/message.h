/* SPDX-License-Identifier: GPL-2.0 */
/* Tries the formats on one line, which may go on in the next ones. */
#ifndef TOOL_INPUT_LOG_MESSAGE_H
#define TOOL_INPUT_LOG_MESSAGE_H

#include "input/log/format.h"
#include "input/log/prefilter.h"

#define MAX_FORMATS 256

struct message {
	char *text; /* clean lines, with WRAP between them */
	struct word_set words;
	uint64_t line;
};

struct message_reader {
	struct sieve sieve;
	struct word_set telling; /* the words that need no other sign of RDMA beside them */
	struct {
		const struct format *format;
		unsigned int anchor;
	} known[MAX_FORMATS];
	unsigned int specific_count; /* the generic ones come after these */
	unsigned int count;
	struct cqe_reader cqes;
	struct finding last; /* held back, since the next line may add to it */
	struct findings *findings;
};

void message_reader_init(struct message_reader *reader, struct findings *findings);
/* Returns how many of the lines it has used up: at least one. */
unsigned int message_read(struct message_reader *reader, const struct message *message);
/* The rows of a dump need not have any telling word. */
bool message_reader_awaits_row(const struct message_reader *reader, uint64_t line);
void message_reader_finish(struct message_reader *reader);

#endif
