// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/memory.h"
#include "input/log/message.h"
#include "input/log/paste.h"
#include "input/log/scanner.h"
#include "input/log/timestamp.h"

/* A message may be wrapped over this many lines. */
#define WINDOW 3
/* Of a line before a distinctive one, this much may be the start of the message. */
#define KEPT_TAIL 512

struct line {
	struct text clean;
	struct word_set words;
	uint64_t number;
	bool stands_alone;
};

struct scanner {
	struct message_reader reader;
	struct line window[WINDOW];
	unsigned int used;
	unsigned int still_wanted; /* lines after the last distinctive one */
	struct text joined;
	struct word_set joined_words;
	struct word_set new_words; /* of the line that has just come */
	char previous[KEPT_TAIL + 1];
	size_t previous_length;
};

struct scanner *scanner_new(struct observer observer)
{
	struct scanner *scanner = allocate(1, sizeof(*scanner));

	message_reader_init(&scanner->reader, observer);
	return scanner;
}

/* Joins the line at @first to those that may be its rest. */
static struct message join_lines(struct scanner *scanner, unsigned int first)
{
	struct message message = { .words = &scanner->joined_words,
				   .line = scanner->window[first].number };
	const struct line *line;
	unsigned int i;

	text_clear(&scanner->joined);
	word_set_clear(&scanner->joined_words);
	for (i = first; i < scanner->used && (i == first || !scanner->window[i].stands_alone);
	     i++) {
		line = &scanner->window[i];
		if (i > first)
			text_append(&scanner->joined, "\n", 1);
		text_append(&scanner->joined, line->clean.data, line->clean.length);
		word_set_merge(&scanner->joined_words, &line->words);
	}
	message.text = scanner->joined.data;
	return message;
}

static void drop_first(struct scanner *scanner)
{
	struct line first = scanner->window[0];

	memmove(scanner->window, scanner->window + 1, (WINDOW - 1) * sizeof(first));
	scanner->window[WINDOW - 1] = first;
	scanner->used--;
}

static void read_first(struct scanner *scanner)
{
	struct message message = join_lines(scanner, 0);
	unsigned int lines = message_read(&scanner->reader, &message);

	while (lines--)
		drop_first(scanner);
}

static void add_to_window(struct scanner *scanner, const char *raw, size_t length, uint64_t number,
			  const struct word_set *words)
{
	struct line *line;

	if (scanner->used == WINDOW)
		read_first(scanner);
	line = &scanner->window[scanner->used];
	clean_line(raw, length, &line->clean);
	/* Some pastes have an empty line after every line. */
	if (!line->clean.length)
		return;
	word_set_clear(&line->words);
	word_set_merge(&line->words, words);
	line->number = number;
	line->stands_alone = has_timestamp(line->clean.data);
	scanner->used++;
}

static void read_window(struct scanner *scanner)
{
	while (scanner->used)
		read_first(scanner);
}

/* Most lines with a word such as "status" are about something else. */
static bool is_distinctive(const struct scanner *scanner, const char *line,
			   const struct word_set *words)
{
	return word_sets_meet(words, &scanner->reader.distinctive) || scanner->used ||
	       !has_timestamp(line) || speaks_of_rdma(line);
}

void scanner_line(struct scanner *scanner, const char *line, size_t length, uint64_t number)
{
	static const struct word_set no_words;
	struct word_set *words = &scanner->new_words;
	bool distinctive = prefilter_scan(&scanner->reader.prefilter, line, length, words) &&
			   is_distinctive(scanner, line, words);

	if (!length)
		return;
	if (!distinctive && !scanner->still_wanted &&
	    !message_reader_awaits_row(&scanner->reader, number)) {
		read_window(scanner);
		scanner->previous_length = length < KEPT_TAIL ? length : KEPT_TAIL;
		memcpy(scanner->previous, line + length - scanner->previous_length,
		       scanner->previous_length + 1);
		return;
	}
	if (scanner->previous_length)
		add_to_window(scanner, scanner->previous, scanner->previous_length, number - 1,
			      &no_words);
	scanner->previous_length = 0;
	add_to_window(scanner, line, length, number, words);
	scanner->still_wanted = distinctive ? WINDOW - 1 :
					      scanner->still_wanted - !!scanner->still_wanted;
}

void scanner_flush(struct scanner *scanner)
{
	read_window(scanner);
	message_reader_finish(&scanner->reader);
	scanner->previous_length = 0;
	scanner->still_wanted = 0;
}

void scanner_free(struct scanner *scanner)
{
	unsigned int i;

	for (i = 0; i < WINDOW; i++) {
		text_free(&scanner->window[i].clean);
		word_set_free(&scanner->window[i].words);
	}
	message_reader_free(&scanner->reader);
	word_set_free(&scanner->joined_words);
	word_set_free(&scanner->new_words);
	text_free(&scanner->joined);
	free(scanner);
}
