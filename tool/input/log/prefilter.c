// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <strings.h>

#include "base/memory.h"
#include "input/log/prefilter.h"

#define HASHED_BYTES 4
#define LOWER_CASE 0x20202020U

struct prefilter_word {
	const char *text;
	size_t length;
	unsigned int next; /* in its chain */
};

static unsigned int hash_at(const char *bytes)
{
	uint32_t four;

	memcpy(&four, bytes, sizeof(four));
	return (four | LOWER_CASE) * 0x9e3779b1U >> (32 - PREFILTER_HASH_BITS);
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

static bool add_words_at(const struct prefilter *prefilter, const char *at, size_t left,
			 struct word_set *found)
{
	unsigned int number = prefilter->chains[hash_at(at) % PREFILTER_CHAINS];
	const struct prefilter_word *word;
	bool any = false;

	for (; number != NO_WORD; number = word->next) {
		word = &prefilter->words[number - 1];
		if (word->length <= left && !strncasecmp(word->text, at, word->length)) {
			word_set_add(found, number);
			any = true;
		}
	}
	return any;
}

bool prefilter_scan(const struct prefilter *prefilter, const char *line, size_t length,
		    struct word_set *found)
{
	bool any = false;
	size_t i;

	word_set_clear(found);
	for (i = 0; i + HASHED_BYTES <= length; i++) {
		if (__builtin_expect(prefilter->has_hash[hash_at(line + i)], 0))
			any |= add_words_at(prefilter, line + i, length - i, found);
	}
	return any;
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
