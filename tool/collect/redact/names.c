// SPDX-License-Identifier: GPL-2.0
/*
 * Names form a tree of words, so that the work at each word of a text does not grow with their
 * number. A node's key is its parent's number, the punctuation before its word, and the word. Its
 * value is the stand-in, if a name ends there. Case and \xHH escapes make no difference.
 */
#include <ctype.h>
#include <stdlib.h>

#include "base/memory.h"
#include "collect/redact/names.h"
#include "collect/redact/public.h"

#define MAX_WORDS 32
#define MAX_IDENTIFIER 128
#define MIN_NAME 3
#define MIN_STEM 4
/* Shorter ones are everywhere in a log. */
#define MIN_DECIMAL_NAME 6
#define MIN_HEX_WORD 8

static unsigned char next_byte(const char **at)
{
	const char *in = *at;
	char digits[3] = "";

	if (in[0] != '\\' || in[1] != 'x' || !isxdigit((unsigned char)in[2]) ||
	    !isxdigit((unsigned char)in[3]))
		return *(*at)++;
	memcpy(digits, in + 2, 2);
	*at += 4;
	return strtoul(digits, NULL, 16) ?: ' ';
}

/* Moves past a word, or else past what parts two words. Adds it to @key, unless that is NULL. */
static const char *skip(const char *at, bool word, struct text *key)
{
	const char *next = at;
	unsigned char byte;

	for (; *at; at = next) {
		byte = tolower(next_byte(&next));
		if ((isalnum(byte) || byte >= 0x80) != word)
			break;
		if (key)
			text_append(key, &byte, 1);
	}
	return at;
}

/* Returns the end of the next word. @parent is NULL for a name's first. */
static const char *node_key(const struct map_entry *parent, const char *at, struct text *key)
{
	text_clear(key);
	if (parent)
		text_add(key, "%zu ", parent->index);
	return skip(skip(at, false, parent ? key : NULL), true, key);
}

static bool is_telling(const char *word, bool is_part)
{
	size_t length = strlen(word);

	if (strspn(word, "0123456789") == length)
		return length >= MIN_DECIMAL_NAME;
	if (is_part && strspn(word, "0123456789abcdef") == length && strpbrk(word, "0123456789"))
		return length >= MIN_HEX_WORD;
	return length >= (is_part ? MIN_NAME : 2) && !is_common_word(word);
}

static void learn_word(struct redactor *redactor, const char *word)
{
	struct map_entry *node = is_telling(word, true) ? map_add(&redactor->names, word) : NULL;
	AUTO_TEXT struct text digest = {};

	if (!node || node->value)
		return;
	add_digest(&digest, redactor->key, "name", word, STAND_IN_DIGITS);
	node->value = (void *)intern_format("name-%s", digest.data);
}

/* Leaves of "walrus17" what it shares with "walrus18". Returns false if it has no such stem. */
static bool cut_to_stem(char *word)
{
	size_t letters = strspn(word, "abcdefghijklmnopqrstuvwxyz");

	if (letters < MIN_STEM || !isdigit((unsigned char)word[letters]) ||
	    strspn(word, "abcdef") == letters)
		return false;
	word[letters] = '\0';
	return true;
}

static void learn_words(struct redactor *redactor, const char *at)
{
	AUTO_TEXT struct text word = {};

	while (*at) {
		at = node_key(NULL, at, &word);
		learn_word(redactor, word.data);
		if (cut_to_stem(word.data))
			learn_word(redactor, word.data);
	}
}

void learn_name(struct redactor *redactor, const char *name, const char *stand_in)
{
	AUTO_TEXT struct text key = {};
	struct map_entry *node = NULL;
	const char *at = name;
	size_t words;

	if (!redactor->is_learning)
		return;
	for (words = 0; words < MAX_WORDS && *skip(at, false, NULL); words++) {
		at = node_key(node, at, &key);
		node = map_add(&redactor->names, key.data);
	}
	/* A number with punctuation in it, such as a rate of 0.001, names nothing. */
	if (node && !node->value &&
	    (words > 1 ? name[strspn(name, "0123456789.,:-")] : is_telling(key.data, false)))
		node->value = (void *)intern(stand_in);
	learn_words(redactor, name);
}

static size_t identifier_length(const char *at)
{
	size_t length = 0;

	while (length < MAX_IDENTIFIER && (isalnum((unsigned char)at[length]) || at[length] == '_'))
		length++;
	return length;
}

void spare_identifiers(struct redactor *redactor, const char *text)
{
	size_t length;

	for (; redactor->is_learning && *text; text += length ?: 1) {
		AUTO_FREE char *identifier = copy_bytes(text, identifier_length(text));

		length = strlen(identifier);
		if (length)
			map_add(&redactor->spared, identifier);
	}
}

/* The end of the longest name or spared identifier at @at, or else of the word. */
static const char *look_up(struct redactor *redactor, const char *at, const char **stand_in)
{
	AUTO_FREE char *identifier = copy_bytes(at, identifier_length(at));
	const char *next = at, *end = skip(at, true, NULL);
	const struct map_entry *node = NULL;
	AUTO_TEXT struct text key = {};

	*stand_in = NULL;
	do {
		next = node_key(node, next, &key);
		node = map_find(&redactor->names, key.data);
		if (node && node->value) {
			*stand_in = node->value;
			end = next;
		}
	} while (node && *next);
	node_key(NULL, at, &key);
	if (!*stand_in && cut_to_stem(key.data))
		*stand_in = map_get(&redactor->names, key.data);
	if (end > at + strlen(identifier) || !map_find(&redactor->spared, identifier))
		return end;
	*stand_in = NULL;
	return at + strlen(identifier);
}

const char *replace_names(struct redactor *redactor, const char *at, const char *stop,
			  const char *rival_end, struct text *out)
{
	const char *end, *stand_in;

	if (redactor->is_learning)
		return stop;
	while (at <= stop && *at) {
		stand_in = NULL;
		end = at;
		if (skip(at, true, NULL) > at)
			end = look_up(redactor, at, &stand_in);
		else
			next_byte(&end);
		if (at == stop && (!stand_in || end <= rival_end))
			break;
		if (stand_in) {
			text_append(out, stand_in, strlen(stand_in));
		} else {
			end = end < stop ? end : stop;
			text_append(out, at, end - at);
		}
		at = end;
	}
	return at;
}

void hide_known_names(struct redactor *redactor, const char *value, struct text *out)
{
	const char *end = value + strlen(value);

	replace_names(redactor, value, end, end, out);
}
