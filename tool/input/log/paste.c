// SPDX-License-Identifier: GPL-2.0
#include "base/memory.h"
#include "input/log/paste.h"

#define DIGITS "0123456789"
#define BLOCK 16

static const struct {
	const char *from;
	char to; /* or NUL, to drop it */
} substitutions[] = {
	{ "\xc2\xa0", ' ' },
	{ "\xe2\x80\xaf", ' ' },
	{ "\xe2\x80\x87", ' ' },
	{ "\xe2\x80\x89", ' ' },
	{ "\xe3\x80\x80", ' ' },
	{ "\xa0", ' ' },
	{ "\xc3\x97", 'x' },
	{ "\xd7", 'x' },
	{ "\xe2\x80\x93", '-' },
	{ "\xe2\x80\x91", '-' },
	{ "\xe2\x88\x92", '-' },
	{ "\xe2\x80\x98", '\'' },
	{ "\xe2\x80\x99", '\'' },
	{ "\xe2\x80\x9c", '"' },
	{ "\xe2\x80\x9d", '"' },
	{ "\xef\xbb\xbf", '\0' },
	{ "\xe2\x80\x8b", '\0' },
	{ "&gt;", '>' },
	{ "&lt;", '<' },
	{ "&nbsp;", ' ' },
	{ "=3D", '=' },
	{ "#011", ' ' },
	{ "#012", ' ' },
	{ "#015", ' ' },
	{ "\\n", ' ' },
	{ "\\u003c", '<' },
	{ "\\u003e", '>' },
	{ "&amp;", '&' },
	{ "&quot;", '"' },
	{ "&#39;", '\'' },
	{ "&#x27;", '\'' },
	{ "\\t", ' ' },
	{ "\\x09", ' ' },
	{ "\\x0a", ' ' },
	{ "<br>", ' ' },
	{ "<br/>", ' ' },
	{ "<br />", ' ' },
	{ "<code>", '\0' },
	{ "</code>", '\0' },
	{ "<pre>", '\0' },
	{ "</pre>", '\0' },
	{ "<b>", '\0' },
	{ "</b>", '\0' },
	{ "*", '\0' },
	{ "`", '\0' },
	{ "~~", '\0' },
	{ "{{", '\0' },
	{ "}}", '\0' },
};

/* Itself, or as syslog, an editor or JSON shows it. */
static size_t colour_code_length(const char *at)
{
	static const char *const starts[] = { "\033[",	"#033[",    "^[[", "\\033[",
					      "\\x1b[", "\\u001b[", "\\e[" };
	size_t i, length;

	for (i = 0; i < ARRAY_SIZE(starts); i++) {
		if (!starts_with(at, starts[i]))
			continue;
		length = strlen(starts[i]);
		length += strspn(at + length, DIGITS ";:?");
		return length + is_letter(at[length]);
	}
	return 0;
}

/* Returns how many bytes at @at stand for *@byte. */
static size_t read_character(const char *at, char *byte)
{
	size_t i, length;

	*byte = *at;
	if (is_printable(*at) && !strchr("#^\\&=<*`~{}", *at))
		return 1;
	/* Markdown's escapes. */
	if (*at == '\\' && at[1] && strchr("_[]()<>#*|.-\"", at[1])) {
		*byte = '\0';
		return 1;
	}
	length = colour_code_length(at);
	if (length) {
		*byte = '\0';
		return length;
	}
	for (i = 0; i < ARRAY_SIZE(substitutions); i++) {
		if (*substitutions[i].from == *at && starts_with(at, substitutions[i].from)) {
			*byte = substitutions[i].to;
			return strlen(substitutions[i].from);
		}
	}
	if (!is_printable(*at))
		*byte = *at & 0x80 ? '?' : ' ';
	return 1;
}

/* Whether the byte at @at may need a change. It has no branch, so that it can be vectorised. */
static inline unsigned char is_suspect(const unsigned char *at)
{
	return ((unsigned char)(*at - ' ') > 'z' - ' ') | (*at == '#') | (*at == '&') |
	       (*at == '*') | (*at == '\\') | (*at == '^') | (*at == '`') |
	       ((*at == ' ') & (at[1] == ' ')) | ((*at == '=') & (at[1] == '3')) |
	       ((*at == ']') & (at[1] == '(')) |
	       ((*at == '<') & ((at[1] == '/') | ((unsigned char)(at[1] - 'b') <= 'p' - 'b')));
}

static size_t clean_length(const char *line, size_t length)
{
	const unsigned char *bytes = (const unsigned char *)line;
	unsigned char suspects = 0;
	size_t at, i;

	for (at = 0; at + BLOCK <= length; at += BLOCK) {
		for (i = 0; i < BLOCK; i++)
			suspects |= is_suspect(bytes + at + i);
		if (suspects)
			break;
	}
	while (at < length && !is_suspect(bytes + at))
		at++;
	return at;
}

/* Of "[text](http://address)", the text stays. @at is at the "]". Returns how much to skip. */
static size_t drop_link(const char *at, char *clean, size_t *used)
{
	size_t length = starts_with(at, "](http") ? strcspn(at, ") ") : 0;
	char *open = length && at[length] == ')' ? memrchr(clean, '[', *used) : NULL;

	if (!open)
		return 0;
	memmove(open, open + 1, clean + --*used - open);
	return length + 1;
}

static bool is_bullet(const char *at)
{
	return (*at == '-' || *at == '+') && at[1] == ' ';
}

bool clean_line(struct text *line)
{
	char byte, *clean = line->data;
	size_t skipped, used = is_margin(*clean) || is_bullet(clean) ?
				       0 :
				       clean_length(clean, line->length);
	const char *at = clean + used, *end = clean + line->length;
	bool changed = false;

	while (at < end) {
		if (is_alphanumeric(*at)) {
			clean[used++] = *at++;
			continue;
		}
		skipped = *at == ']' ? drop_link(at, clean, &used) : !used && is_bullet(at);
		at += skipped ?: read_character(at, &byte);
		changed |= !skipped && byte != at[-1];
		if (!skipped && byte &&
		    (used ? byte != ' ' || clean[used - 1] != ' ' : !is_margin(byte)))
			clean[used++] = byte;
	}
	used -= used && clean[used - 1] == ' ';
	clean[used] = '\0';
	changed |= used != line->length;
	line->length = used;
	return changed;
}

bool may_hide_words(const char *line, size_t length)
{
	const unsigned char *bytes = (const unsigned char *)line;
	unsigned char found = 0;
	size_t at, i;

	/* The last block overlaps the one before it. */
	for (at = 0; length >= BLOCK && at < length; at += BLOCK) {
		at = at + BLOCK > length ? length - BLOCK : at;
		for (i = 0; i < BLOCK; i++)
			found |= (bytes[at + i] == '\\') | (bytes[at + i] == '*') |
				 (bytes[at + i] == '`') |
				 ((unsigned char)(bytes[at + i] - ' ') > '~' - ' ');
	}
	return found || length < BLOCK;
}
