/* SPDX-License-Identifier: GPL-2.0 */
/* Strings that grow, and small questions about strings. */
#ifndef TOOL_BASE_TEXT_H
#define TOOL_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/error.h"

/* Zeroed, it is empty. Once anything is added, @data ends with a NUL. */
struct text {
	char *data;
	size_t length;
	size_t capacity;
};

void text_append(struct text *text, const void *bytes, size_t length);
PRINTF(2) void text_add(struct text *text, const char *format, ...);
/* Puts @separator first, unless the text is empty. */
PRINTF(3) void text_join(struct text *text, const char *separator, const char *format, ...);
/* Bytes from outside: all but printable ASCII becomes \xHH, as in the module's records. */
void text_escape(struct text *text, const char *bytes, size_t length);
void text_clear(struct text *text);
void text_free(struct text *text);
#define AUTO_TEXT __attribute__((cleanup(text_free)))

static inline const char *text_of(const struct text *text)
{
	return text->data ?: "";
}

PRINTF(1) __attribute__((returns_nonnull)) char *format_string(const char *format, ...);
char *escape_string(const char *outside);
/* Ends the line at *@cursor in place, and moves past it. Returns NULL at the end. */
char *next_line(char **cursor);
/* For text that should be escaped already: all but printable ASCII and newlines becomes '?'. */
void mark_unprintable(char *text, size_t length);
/* Decimal, or hex after 0x. The whole string must be the number. */
bool parse_number(const char *string, uint64_t *number);

#define PATTERN_SEPARATORS " \t,"
/* Whether one of a @list of shell patterns matches @name, which may be NULL. */
bool matches_any(const char *list, const char *name);

static inline bool is_printable(char byte)
{
	return (unsigned char)(byte - ' ') <= '~' - ' ';
}

/* In ASCII, and faster than <ctype.h>. */
static inline bool is_digit(char byte)
{
	return (unsigned char)(byte - '0') <= 9;
}

static inline bool is_letter(char byte)
{
	return (unsigned char)((byte | 0x20) - 'a') <= 'z' - 'a';
}

static inline bool is_alphanumeric(char byte)
{
	return is_digit(byte) || is_letter(byte);
}

/* As much of @bytes as fits, and a NUL. */
static inline void copy_name(char *name, size_t size, const char *bytes, size_t length)
{
	length = length < size ? length : size - 1;
	memcpy(name, bytes, length);
	name[length] = '\0';
}

/* NULL equals nothing, and starts with nothing. */
static inline bool equals(const char *a, const char *b)
{
	return a && b && !strcmp(a, b);
}

static inline bool starts_with(const char *string, const char *prefix)
{
	return string && !strncmp(string, prefix, strlen(prefix));
}

static inline bool ends_with(const char *string, const char *suffix)
{
	return strlen(string) >= strlen(suffix) &&
	       !strcmp(string + strlen(string) - strlen(suffix), suffix);
}

static inline const char *plural(size_t count)
{
	return count == 1 ? "" : "s";
}

#endif
