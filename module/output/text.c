// SPDX-License-Identifier: GPL-2.0
#include <linux/math64.h>
#include <linux/time.h>

#include "output/text.h"

void qperr_text_init(struct qperr_text *text, char *buffer, size_t size)
{
	*text = (struct qperr_text){ .buffer = buffer, .size = size };
	buffer[0] = '\0';
}

void qperr_text_add(struct qperr_text *text, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	text->used += vscnprintf(text->buffer + text->used, text->size - text->used, format, args);
	va_end(args);
}

static void add_escaped(struct qperr_text *text, const char *string, bool keep_inner_spaces)
{
	const char *at;

	for (at = string; *at && text->size - text->used > sizeof("\\xff"); at++) {
		u8 byte = *at;
		bool inner_space = byte == ' ' && at != string && at[1];

		if ((byte > ' ' && byte <= '~' && byte != '\\') ||
		    (inner_space && keep_inner_spaces))
			text->buffer[text->used++] = byte;
		else
			qperr_text_add(text, "\\x%02x", byte);
	}
	text->buffer[text->used] = '\0';
}

void qperr_text_word(struct qperr_text *text, const char *word)
{
	add_escaped(text, word, false);
}

void qperr_text_phrase(struct qperr_text *text, const char *phrase)
{
	add_escaped(text, phrase, true);
}

void qperr_text_wall_time(struct qperr_text *text, u64 time, s64 wall_offset)
{
	struct timespec64 wall = ns_to_timespec64(time + wall_offset);

	qperr_text_add(text, "%ptT.%06ldZ", &wall.tv_sec, wall.tv_nsec / NSEC_PER_USEC);
}

void qperr_text_seconds(struct qperr_text *text, u64 nanoseconds)
{
	u32 fraction;
	u64 seconds = div_u64_rem(nanoseconds, NSEC_PER_SEC, &fraction);

	qperr_text_add(text, "%llu.%06lu", seconds, fraction / NSEC_PER_USEC);
}

void qperr_text_address(struct qperr_text *text, const struct qperr_address *address)
{
	if (address->family == AF_INET)
		qperr_text_add(text, "%pI4", address->bytes);
	else if (address->family == AF_INET6)
		qperr_text_add(text, "%pI6c", address->bytes);
}

void qperr_text_endpoint(struct qperr_text *text, const struct qperr_address *address)
{
	if (address->family == AF_INET)
		qperr_text_add(text, "%pI4:%u", address->bytes, address->port);
	else if (address->family == AF_INET6)
		qperr_text_add(text, "[%pI6c]:%u", address->bytes, address->port);
}

void qperr_text_owner(struct qperr_text *text, const struct qperr_owner *owner)
{
	qperr_text_word(text, owner->name[0] ? owner->name : "unknown");
}
