// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <strings.h>

#include "base/memory.h"
#include "input/log/prefilter.h"

#define HASHED_BYTES 4
#define BATCH 256
#define LOWER_CASE 0x20202020U

struct prefilter_word {
	const char *text;
	size_t length;
	unsigned int next; /* in its chain */
};

static uint32_t folded_at(const char *bytes)
{
	uint32_t four;

	memcpy(&four, bytes, sizeof(four));
	return four | LOWER_CASE;
}

static unsigned int hash_at(const char *bytes)
{
	return folded_at(bytes) * 0x9e3779b1U >> (32 - PREFILTER_HASH_BITS);
}

unsigned int prefilter_add(struct prefilter *prefilter, const char *word, size_t length)
{
	const struct prefilter_word *known;
	unsigned int number, *chain;

	if (length < HASHED_BYTES)
		return NO_WORD;
	chain = &prefilter->chains[hash_at(word) % PREFILTER_CHAINS];
	for (number = *chain; number != NO_WORD; number = known->next) {
		known = &prefilter->words[number - 1];
		if (known->length == length && !strncasecmp(known->text, word, length))
			return number;
	}
	prefilter->words = grow(prefilter->words, prefilter->count, sizeof(*prefilter->words));
	prefilter->words[prefilter->count++] = (struct prefilter_word){ word, length, *chain };
	prefilter->has_hash[hash_at(word)] = true;
	*chain = prefilter->count;
	return *chain;
}

/* It may take a control character for a digit or a mark, which only costs a closer look. */
static bool is_word_at(const struct prefilter_word *word, const char *at)
{
	size_t i, last = word->length - HASHED_BYTES;

	for (i = 0; i < last; i += HASHED_BYTES) {
		if (folded_at(at + i) != folded_at(word->text + i))
			return false;
	}
	return folded_at(at + last) == folded_at(word->text + last);
}

static void add_words_at(const struct prefilter *prefilter, const char *at, size_t left,
			 struct word_set *found)
{
	unsigned int number = prefilter->chains[hash_at(at) % PREFILTER_CHAINS];
	const struct prefilter_word *word;

	for (; number != NO_WORD; number = word->next) {
		word = &prefilter->words[number - 1];
		if (word->length <= left && is_word_at(word, at))
			word_set_add(found, number);
	}
}

void prefilter_scan(const struct prefilter *prefilter, const char *line, size_t length,
		    struct word_set *found)
{
	size_t i, count, at = 0, stop, end = length < HASHED_BYTES ? 0 : length - HASHED_BYTES + 1;
	size_t places[BATCH];

	while (at < end) {
		stop = end - at < BATCH ? end : at + BATCH;
		/* Nothing in this loop depends on a branch that could be mispredicted. */
#pragma GCC unroll 4
		for (count = 0; at < stop; at++) {
			places[count] = at;
			count += prefilter->has_hash[hash_at(line + at)];
		}
		for (i = 0; i < count; i++)
			add_words_at(prefilter, line + places[i], length - places[i], found);
	}
}

void prefilter_free(struct prefilter *prefilter)
{
	free(prefilter->words);
}

static void make_room(struct word_set *set, size_t part_count)
{
	for (; set->part_count < part_count; set->part_count++)
		set->parts = grow(set->parts, set->part_count, sizeof(*set->parts));
}

void word_set_add(struct word_set *set, unsigned int word)
{
	make_room(set, word / 64 + 1);
	set->parts[word / 64] |= 1ULL << word % 64;
}

void word_set_merge(struct word_set *set, const struct word_set *more)
{
	size_t i;

	make_room(set, more->part_count);
	for (i = 0; i < more->part_count; i++)
		set->parts[i] |= more->parts[i];
}

bool word_sets_meet(const struct word_set *a, const struct word_set *b)
{
	size_t i;

	for (i = 0; i < a->part_count && i < b->part_count; i++) {
		if (a->parts[i] & b->parts[i])
			return true;
	}
	return false;
}

void word_set_clear(struct word_set *set)
{
	if (set->part_count)
		memset(set->parts, 0, set->part_count * sizeof(*set->parts));
}

void word_set_free(struct word_set *set)
{
	free(set->parts);
	*set = (struct word_set){};
}
