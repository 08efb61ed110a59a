// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdlib.h>

#include "base/memory.h"
#include "input/log/pattern.h"

#define MAX_WORDS_LENGTH 80
#define MAX_ANYTHING 400
#define MAX_DIGITS 20
#define MAX_CHOICES 16
/* Steps for one start, so that no line can make a pattern take long. */
#define MAX_STEPS 8000

/* A capture of text that can still be made longer. */
struct choice {
	const char *rest; /* of the pattern */
	const char *start;
	size_t length;
	int slot;
	char kind;
};

struct attempt {
	const char *pattern;
	const char *at;
	struct match match;
	struct choice choices[MAX_CHOICES];
	int choice_count;
};

static bool is_gap(char byte)
{
	return byte == ' ' || byte == WRAP;
}

static bool is_word_byte(char byte)
{
	return isalnum((unsigned char)byte);
}

static const char *skip_gaps(const char *at)
{
	while (is_gap(*at))
		at++;
	return at;
}

static int slot_named(const char *name, size_t length)
{
	static const char *const names[SLOTS] = {
		"status", "event", "syndrome", "reason", "cm",	 "code", "vendor", "qpn",
		"cqn",	  "op",	   "dev",      "peer",	 "text", "a",	 "b",	   "c",
	};
	int slot;

	for (slot = 0; slot < SLOTS; slot++) {
		if (*names[slot] == *name && !strncmp(names[slot], name, length) &&
		    !names[slot][length])
			return slot;
	}
	return -1;
}

/* The "de" of "code" is no number, though text that is captured could stop before it. */
static bool ends_a_word(const struct attempt *attempt, const char *digits)
{
	return attempt->choice_count && isalpha((unsigned char)digits[0]) &&
	       is_word_byte(digits[-1]);
}

static bool take_number(struct attempt *attempt, int slot, char kind)
{
	const char *start = attempt->at, *digits = start + (*start == '-');
	bool prefixed = digits[0] == '0' && tolower(digits[1]) == 'x';
	bool hex = prefixed || kind == 'x' || kind == '?';
	uint64_t number;
	size_t count = 0;

	digits += prefixed ? 2 : 0;
	while (count <= MAX_DIGITS && (hex ? isxdigit((unsigned char)digits[count]) :
					     isdigit((unsigned char)digits[count])))
		count++;
	/* "12abc" is a word; but UCX can print "0x0vendor_err". */
	if (!count || count > MAX_DIGITS || (!prefixed && is_word_byte(digits[count])))
		return false;
	if (!prefixed && ends_a_word(attempt, start))
		return false;
	number = strtoull(digits, NULL, hex ? 16 : 10);
	attempt->at = digits + count;
	attempt->match.slots[slot] = (struct capture){
		.start = start,
		.length = attempt->at - start,
		.number = (int64_t)(*start == '-' ? -number : number),
		.is_number = true,
		.base_unknown = kind == '?' && !prefixed && number > 9 &&
				strspn(digits, "0123456789") == count,
	};
	return true;
}

static void settle(struct attempt *attempt, const struct choice *choice)
{
	attempt->pattern = choice->rest;
	attempt->at = choice->start + choice->length;
	if (choice->slot >= 0)
		attempt->match.slots[choice->slot] = (struct capture){ choice->start,
								       choice->length };
}

static bool can_grow(const struct choice *choice)
{
	char next = choice->start[choice->length];

	if (!next || choice->length >= (choice->kind == '*' ? MAX_ANYTHING : MAX_WORDS_LENGTH))
		return false;
	return choice->kind != 'w' || !is_gap(next);
}

/* As little as will do; but at a pattern's end, as much as there is. */
static bool take_text(struct attempt *attempt, int slot, char kind)
{
	struct choice *choice = &attempt->choices[attempt->choice_count];

	if (attempt->choice_count == MAX_CHOICES || (kind != '*' && !*attempt->at))
		return false;
	*choice = (struct choice){ attempt->pattern, attempt->at, kind != '*', slot, kind };
	while (!*choice->rest && can_grow(choice) && choice->start[choice->length] != WRAP &&
	       (kind != 'w' || !strchr(",;)", choice->start[choice->length])))
		choice->length++;
	attempt->choice_count++;
	settle(attempt, choice);
	return true;
}

static bool take_field(struct attempt *attempt)
{
	const char *name = attempt->pattern + 1, *close = strchr(name, '}');
	size_t length = strcspn(name, ":}");
	int slot = slot_named(name, length);
	char kind = (char)(name[length] == ':' ? name[length + 1] : *name == '*' ? '*' : '\0');

	attempt->pattern = close + 1;
	if (*name == '=') {
		attempt->at += strspn(attempt->at, " \n:=(#[\"'");
		return true;
	}
	if (kind != '*')
		attempt->at = skip_gaps(attempt->at);
	if (kind == '*' || kind == 'w' || kind == 't')
		return take_text(attempt, slot, kind);
	return slot >= 0 && take_number(attempt, slot, kind);
}

static bool take_literal(struct attempt *attempt)
{
	char wanted = *attempt->pattern++;

	if (wanted == ' ' || !is_word_byte(wanted))
		attempt->at = skip_gaps(attempt->at);
	else
		attempt->at += *attempt->at == WRAP;
	if (wanted == ' ')
		return true;
	return *attempt->at &&
	       tolower((unsigned char)*attempt->at++) == tolower((unsigned char)wanted);
}

static bool back_up(struct attempt *attempt)
{
	struct choice *choice;

	for (; attempt->choice_count; attempt->choice_count--) {
		choice = &attempt->choices[attempt->choice_count - 1];
		if (can_grow(choice)) {
			choice->length++;
			settle(attempt, choice);
			return true;
		}
	}
	return false;
}

static bool match_here(struct attempt *attempt)
{
	int steps;

	for (steps = 0; *attempt->pattern && steps < MAX_STEPS; steps++) {
		if (!(*attempt->pattern == '{' ? take_field(attempt) : take_literal(attempt)) &&
		    !back_up(attempt))
			return false;
	}
	return !*attempt->pattern;
}

bool pattern_find(const char *pattern, const char *line, const char *from, const char *limit,
		  struct match *match)
{
	int first = tolower((unsigned char)pattern[0]), second = tolower((unsigned char)pattern[1]);
	struct attempt attempt;

	for (; from < limit; from++) {
		if (tolower((unsigned char)*from) != first ||
		    (from > line && is_word_byte(from[-1]) && is_word_byte(*from)) ||
		    (is_word_byte(pattern[1]) && from[1] != WRAP && !is_gap(from[1]) &&
		     tolower((unsigned char)from[1]) != second))
			continue;
		attempt.pattern = pattern;
		attempt.at = from;
		attempt.match = *match;
		attempt.choice_count = 0;
		if (match_here(&attempt)) {
			*match = attempt.match;
			match->start = from;
			match->end = attempt.at;
			return true;
		}
	}
	return false;
}

const char *capture_text(const struct match *match, enum slot slot, char *buffer, size_t size)
{
	const struct capture *capture = &match->slots[slot];
	size_t i;

	for (i = 0; capture->start && i < capture->length && i + 1 < size; i++)
		buffer[i] = (char)(capture->start[i] == WRAP ? ' ' : capture->start[i]);
	while (i && buffer[i - 1] == ' ')
		i--;
	buffer[i] = '\0';
	return buffer;
}

/* Words that fill every log would have us look closely at most of its lines. */
static bool is_commonplace(const char *word, size_t length)
{
	static const char *const words[] = {
		"error",    "failed",	 "status", "with",   "connection", "received",
		"timeout",  "request",	 "local",  "remote", "event",	   "from",
		"failure",  "operation", "access", "memory", "starting",   "detected",
		"response", "process",	 "port",   "conn",   "code",
	};
	size_t i;

	for (i = 0; i < ARRAY_SIZE(words); i++) {
		if (strlen(words[i]) == length && !strncasecmp(words[i], word, length))
			return true;
	}
	return false;
}

size_t pattern_anchor(const char *pattern, const char **anchor)
{
	size_t length, score, best_score = 0, best_length = 0;

	for (; *pattern; pattern += length ?: 1) {
		if (*pattern == '{')
			pattern = strchr(pattern, '}');
		for (length = 0; is_word_byte(pattern[length]) ||
				 (length && strchr("_-/[", pattern[length] ?: ' '));
		     length++)
			;
		score = length < 4 ? 0 : is_commonplace(pattern, length) ? length : 100 + length;
		if (score > best_score) {
			best_score = score;
			best_length = length;
			*anchor = pattern;
		}
	}
	return best_length;
}
