/* SPDX-License-Identifier: GPL-2.0 */
/* Finds which of many words a line has, in one pass. Most lines have none, and cost only that. */
#ifndef TOOL_INPUT_LOG_PREFILTER_H
#define TOOL_INPUT_LOG_PREFILTER_H

#include "base/text.h"

#define SIEVE_MAX_WORDS 256
#define SIEVE_BITS 15
#define WORD_SET_PARTS (SIEVE_MAX_WORDS / 64)

struct word_set {
	uint64_t bits[WORD_SET_PARTS];
};

struct sieve {
	struct {
		const char *text;
		size_t length;
		uint8_t next; /* with the same hash */
	} words[SIEVE_MAX_WORDS];
	unsigned int count;
	uint8_t first[1 << SIEVE_BITS]; /* by the hash of a word's first four bytes; 0 is none */
};

/* Of at least four bytes. Returns its number, which is the same if it was added before. */
unsigned int sieve_add(struct sieve *sieve, const char *word, size_t length);
/* In any case. Returns false if there is none. */
bool sieve_scan(const struct sieve *sieve, const char *line, size_t length, struct word_set *found);

static inline bool word_set_has(const struct word_set *set, unsigned int word)
{
	return set->bits[word / 64] >> word % 64 & 1;
}

static inline void word_set_add(struct word_set *set, unsigned int word)
{
	set->bits[word / 64] |= 1ULL << word % 64;
}

static inline void word_set_merge(struct word_set *set, const struct word_set *more)
{
	int part;

	for (part = 0; part < WORD_SET_PARTS; part++)
		set->bits[part] |= more->bits[part];
}

static inline bool word_sets_meet(const struct word_set *a, const struct word_set *b)
{
	int part;

	for (part = 0; part < WORD_SET_PARTS; part++) {
		if (a->bits[part] & b->bits[part])
			return true;
	}
	return false;
}

#endif
