/* SPDX-License-Identifier: GPL-2.0 */
/* Finds which of many words a line has, in one pass. Most lines have none, and cost only that. */
#ifndef TOOL_INPUT_LOG_PREFILTER_H
#define TOOL_INPUT_LOG_PREFILTER_H

#include "base/text.h"

#define PREFILTER_HASH_BITS 17
#define PREFILTER_CHAINS 4096
/* The number that no word has. */
#define NO_WORD 0

/* The numbers of some words. Zeroed, it is empty, and it grows as need be. */
struct word_set {
	unsigned int *words;
	size_t count;
	size_t capacity;
};

/* Zeroed, it has no words. */
struct prefilter {
	struct prefilter_word *words; /* word N is at N - 1 */
	unsigned int count;
	struct prefilter_clue *clues; /* likewise */
	unsigned int clue_count;
	/* Both go by the hash of a clue. */
	bool has_hash[1 << PREFILTER_HASH_BITS];
	unsigned int chains[PREFILTER_CHAINS];
};

/* Returns its number, the same if it was added before; or NO_WORD if it has under four bytes. */
unsigned int prefilter_add(struct prefilter *prefilter, const char *word, size_t length);
/* Adds to @found the words that are in @line, in any case. */
void prefilter_scan(const struct prefilter *prefilter, const char *line, size_t length,
		    struct word_set *found);
void prefilter_free(struct prefilter *prefilter);

void word_set_add(struct word_set *set, unsigned int word);
void word_set_merge(struct word_set *set, const struct word_set *more);
void word_set_free(struct word_set *set);

static inline bool word_set_has(const struct word_set *set, unsigned int word)
{
	size_t i;

	for (i = 0; i < set->count && set->words[i] != word; i++)
		;
	return i < set->count;
}

#endif
