// SPDX-License-Identifier: GPL-2.0
#include "input/log/message.h"

/* Other programs' lines can come between a dump's rows. */
#define ROW_DISTANCE 200
/* A whole log can be pasted as one line. */
#define MAX_PER_LINE 10000

static unsigned int learn_word(struct message_reader *reader, const char *word, size_t length,
			       bool is_telling)
{
	unsigned int number = sieve_add(&reader->sieve, word, length);

	if (is_telling)
		word_set_add(&reader->telling, number);
	return number;
}

static void learn(struct message_reader *reader, const struct format *format)
{
	const char *anchor = "";
	size_t length;

	for (; format->pattern && reader->count < MAX_FORMATS; format++) {
		length = pattern_anchor(format->pattern, &anchor);
		reader->known[reader->count].format = format;
		reader->known[reader->count++].anchor = learn_word(reader, anchor, length,
								   !format->needs_context);
	}
}

void message_reader_init(struct message_reader *reader, struct findings *findings)
{
	reader->findings = findings;
	learn(reader, driver_formats);
	learn(reader, ulp_formats);
	learn(reader, application_formats);
	reader->specific_count = reader->count;
	learn(reader, generic_formats);
	/* For a dump that lacks its first line. */
	learn_word(reader, "00000000", 8, true);
	learn_word(reader, "00 00 00 00", 11, true);
	learn_word(reader, "00000030:", 9, true);
}

static void release_last(struct message_reader *reader)
{
	if (reader->last.info)
		findings_add(reader->findings, &reader->last);
	reader->last.info = NULL;
}

static void add_to_last(struct message_reader *reader, const struct finding *more)
{
	struct finding *last = &reader->last;

	if (!last->info || !equals(last->origin.printer, more->origin.printer))
		return;
	if (last->qpn >= 0) {
		findings_add(reader->findings, last);
		last->repeats_last = true;
	} else {
		add_detail(last, "%s", more->origin.detail);
	}
	last->qpn = more->qpn;
	memcpy(last->peer, more->peer, NAME_SIZE);
}

static void take(struct message_reader *reader, const struct finding *finding)
{
	if (finding->info == &cut_dump_info) {
		cqe_reader_header(&reader->cqes, finding);
		return;
	}
	release_last(reader);
	reader->last = *finding;
}

/* "a {*} b" must not reach from one line into the next if that has an "a" of its own. */
static bool fits_later_line(const char *pattern, const char *text, const struct match *match)
{
	const char *wrap = memchr(match->start, WRAP, match->end - match->start);
	struct match later = {};

	return wrap && pattern_find(pattern, text, wrap, match->end, &later);
}

/* The earliest match of the formats from @first to @end. The earlier row wins a tie. */
static const struct format *earliest(const struct message_reader *reader,
				     const struct message *message, unsigned int first,
				     unsigned int end, const char *from, const char *limit,
				     struct match *match)
{
	const struct format *found = NULL;
	const char *pattern;
	struct match attempt;

	for (; first < end; first++) {
		if (!word_set_has(&message->words, reader->known[first].anchor))
			continue;
		pattern = reader->known[first].format->pattern;
		attempt = (struct match){};
		if (pattern_find(pattern, message->text, from, limit, &attempt) &&
		    !fits_later_line(pattern, message->text, &attempt)) {
			found = reader->known[first].format;
			*match = attempt;
			limit = attempt.start;
		}
	}
	return found;
}

/* The message that reaches @from ends at the next one, or at the line on which that starts. */
static const char *message_end(const struct message_reader *reader, const struct message *message,
			       const char *from)
{
	const char *wrap, *end = from + strnlen(from, 1024);
	struct match next;

	if (!earliest(reader, message, 0, reader->specific_count, from, end, &next))
		return end;
	wrap = memrchr(from, WRAP, next.start - from);
	return wrap ?: next.start;
}

/* Returns false if the match means nothing. */
static bool read_match(struct message_reader *reader, const struct message *message,
		       const char *from, struct reading *reading)
{
	const struct format *format = reading->format;
	const char *line_end = strchrnul(reading->match.end, WRAP), *end = line_end;
	struct finding finding = { .line = message->line };
	struct match whole = reading->match;
	char after;
	bool known;
	int i;

	/* A line that is not known may be followed by anything. */
	if (!equals(format->printer, generic_formats->printer))
		end = message_end(reader, message, whole.end);
	for (i = 0; i < MAX_EXTRAS && format->extras[i]; i++)
		pattern_find(format->extras[i], message->text, from, end, &reading->match);
	reading->match.start = whole.start;
	reading->match.end = whole.end;
	find_host(message->text, finding.origin.host);
	find_device(from, end < line_end ? end : line_end, finding.origin.device);

	after = *end;
	message->text[end - message->text] = '\0';
	reading->line = from;
	reading->finding = &finding;
	known = interpret(reading);
	message->text[end - message->text] = after;
	if (known && format->continues)
		add_to_last(reader, &finding);
	else if (known)
		take(reader, &finding);
	reading->finding = NULL;
	return known;
}

static const char *read_row(struct message_reader *reader, const struct message *message,
			    const char *from, const char *limit)
{
	struct finding finding = { .line = message->line };
	const char *end = cqe_reader_row(&reader->cqes, from, limit, &finding);

	if (finding.info && !*finding.origin.host)
		find_host(message->text, finding.origin.host);
	if (finding.info)
		take(reader, &finding);
	return end;
}

/* Returns where the last known thing ends, or NULL if there is none. */
static const char *read_specific(struct message_reader *reader, const struct message *message,
				 const char *limit)
{
	const char *row_end, *from = message->text, *known_end = NULL;
	struct reading reading;
	int count;

	for (count = 0; from < limit && count < MAX_PER_LINE; count++) {
		reading.format = earliest(reader, message, 0, reader->specific_count, from, limit,
					  &reading.match);
		while ((row_end = read_row(reader, message, from,
					   reading.format ? reading.match.start : limit))) {
			from = row_end;
			known_end = row_end;
		}
		if (!reading.format)
			break;
		if (from <= reading.match.start && read_match(reader, message, from, &reading))
			known_end = reading.match.end;
		from = from > reading.match.end ? from : reading.match.end;
	}
	return known_end;
}

static const char *read_generic(struct message_reader *reader, const struct message *message,
				const char *limit)
{
	struct reading reading;
	const char *from;
	unsigned int i;

	for (i = reader->specific_count; i < reader->count; i++) {
		for (from = message->text; (reading.format = earliest(reader, message, i, i + 1,
								      from, limit, &reading.match));
		     from = reading.match.end) {
			if (read_match(reader, message, message->text, &reading))
				return reading.match.end;
			if (from - message->text > 1024)
				break;
		}
	}
	return NULL;
}

unsigned int message_read(struct message_reader *reader, const struct message *message)
{
	const char *at = message->text, *limit = strchrnul(at, WRAP);
	const char *end = read_specific(reader, message, limit) ?:
				  read_generic(reader, message, limit);
	unsigned int lines = 1;

	for (; end && at + 1 < end; at++)
		lines += *at == WRAP;
	return lines;
}

bool message_reader_awaits_row(const struct message_reader *reader, uint64_t line)
{
	return reader->cqes.open && line < reader->cqes.header.line + ROW_DISTANCE;
}

void message_reader_finish(struct message_reader *reader)
{
	release_last(reader);
	for (; reader->cqes.open; reader->cqes.open--)
		findings_add(reader->findings, &reader->cqes.header);
}
