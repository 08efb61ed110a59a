// SPDX-License-Identifier: GPL-2.0
#include <strings.h>

#include "input/log/prefilter.h"

#define LOWER_CASE 0x20202020U

static unsigned int hash_at(const char *bytes)
{
	uint32_t four;

	memcpy(&four, bytes, sizeof(four));
	return (four | LOWER_CASE) * 0x9e3779b1U >> (32 - SIEVE_BITS);
}

unsigned int sieve_add(struct sieve *sieve, const char *word, size_t length)
{
	unsigned int number;

	if (length < 4 || sieve->count + 1 == SIEVE_MAX_WORDS)
		die("a format has no word of four letters, or there are too many formats");
	for (number = sieve->first[hash_at(word)]; number; number = sieve->words[number].next) {
		if (sieve->words[number].length == length &&
		    !strncasecmp(sieve->words[number].text, word, length))
			return number;
	}
	number = ++sieve->count;
	sieve->words[number].text = word;
	sieve->words[number].length = length;
	sieve->words[number].next = sieve->first[hash_at(word)];
	sieve->first[hash_at(word)] = number;
	return number;
}

static bool note_words(const struct sieve *sieve, unsigned int number, const char *at, size_t left,
		       struct word_set *found)
{
	bool any = false;

	for (; number; number = sieve->words[number].next) {
		if (sieve->words[number].length <= left &&
		    !strncasecmp(sieve->words[number].text, at, sieve->words[number].length)) {
			word_set_add(found, number);
			any = true;
		}
	}
	return any;
}

bool sieve_scan(const struct sieve *sieve, const char *line, size_t length, struct word_set *found)
{
	unsigned int number;
	bool any = false;
	size_t i;

	*found = (struct word_set){};
	for (i = 0; i + 4 <= length; i++) {
		number = sieve->first[hash_at(line + i)];
		if (__builtin_expect(number, 0))
			any |= note_words(sieve, number, line + i, length - i, found);
	}
	return any;
}
