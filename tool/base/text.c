// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"

#define BLOCK 32

static void reserve(struct text *text, size_t more)
{
	if (text->data && text->length + more < text->capacity)
		return;
	text->capacity = 2 * text->length + more + 64;
	text->data = reallocate(text->data, text->capacity, 1);
}

void text_append(struct text *text, const void *bytes, size_t length)
{
	reserve(text, length);
	memcpy(text->data + text->length, bytes, length);
	text->length += length;
	text->data[text->length] = '\0';
}

__attribute__((format(printf, 2, 0))) static void add_formatted(struct text *text,
								const char *format, va_list first)
{
	va_list second;
	size_t length;

	va_copy(second, first);
	reserve(text, 0);
	length = vsnprintf(text->data + text->length, text->capacity - text->length, format, first);
	if (text->length + length >= text->capacity) {
		reserve(text, length);
		vsnprintf(text->data + text->length, length + 1, format, second);
	}
	text->length += length;
	va_end(second);
}

void text_add(struct text *text, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	add_formatted(text, format, arguments);
	va_end(arguments);
}

void text_join(struct text *text, const char *separator, const char *format, ...)
{
	va_list arguments;

	if (text->length)
		text_append(text, separator, strlen(separator));
	va_start(arguments, format);
	add_formatted(text, format, arguments);
	va_end(arguments);
}

void text_escape(struct text *text, const char *bytes, size_t length)
{
	size_t i;

	for (i = 0; i < length; i++) {
		if (is_printable(bytes[i]) && bytes[i] != '\\')
			text_append(text, bytes + i, 1);
		else
			text_add(text, "\\x%02x", (unsigned char)bytes[i]);
	}
}

void text_clear(struct text *text)
{
	text->length = 0;
	text_append(text, "", 0);
}

void text_free(struct text *text)
{
	free(text->data);
	*text = (struct text){};
}

char *format_string(const char *format, ...)
{
	struct text text = {};
	va_list arguments;

	va_start(arguments, format);
	add_formatted(&text, format, arguments);
	va_end(arguments);
	return text.data;
}

char *escape_string(const char *outside)
{
	struct text text = {};

	text_clear(&text);
	text_escape(&text, outside, strlen(outside));
	return text.data;
}

char *next_line(char **cursor)
{
	char *line = *cursor;

	if (!line || !*line)
		return NULL;
	*cursor = strchrnul(line, '\n');
	if (**cursor)
		*(*cursor)++ = '\0';
	return line;
}

static char printable_or_mark(char byte)
{
	return (char)(is_printable(byte) || byte == '\n' ? byte : '?');
}

/* In blocks of a fixed size, which the compiler vectorises. */
void mark_unprintable(char *text, size_t length)
{
	size_t i;

	for (; length >= BLOCK; text += BLOCK, length -= BLOCK) {
		for (i = 0; i < BLOCK; i++)
			text[i] = printable_or_mark(text[i]);
	}
	for (i = 0; i < length; i++)
		text[i] = printable_or_mark(text[i]);
}

bool parse_number(const char *string, uint64_t *number)
{
	bool hex = starts_with(string, "0x") || starts_with(string, "0X");
	char *end;

	if (!string || !isdigit((unsigned char)*string))
		return false;
	errno = 0;
	*number = strtoull(string, &end, hex ? 16 : 10);
	return !errno && !*end;
}

bool matches_any(const char *list, const char *name)
{
	AUTO_FREE char *patterns = copy_string(list);
	char *pattern, *cursor = patterns;

	while ((pattern = strsep(&cursor, PATTERN_SEPARATORS))) {
		if (name && *pattern && !fnmatch(pattern, name, 0))
			return true;
	}
	return false;
}
