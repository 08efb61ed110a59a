// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/memory.h"
#include "input/log/message.h"
#include "input/log/paste.h"
#include "input/log/timestamp.h"

/* Other programs' lines can come between a dump's rows. */
#define ROW_DISTANCE 200
/* A whole log can be pasted as one line, which is then searched this many bytes at a time. */
#define SEARCH_STEP 2048

const struct format *const format_tables[] = {
	driver_formats,	 own_formats,	ulp_formats,	 gpu_formats,	  mpi_formats,
	storage_formats, verbs_formats, generic_formats, failure_formats, NULL
};

struct matcher {
	const struct format *format;
	unsigned int anchor; /* a word that every match has */
	struct pattern pattern;
	struct pattern extras[MAX_EXTRAS];
};

static unsigned int add_word(struct message_reader *reader, const char *word, size_t length,
			     bool is_distinctive)
{
	unsigned int number = prefilter_add(&reader->prefilter, word, length);

	if (is_distinctive)
		word_set_add(&reader->distinctive, number);
	return number;
}

static void add_formats(struct message_reader *reader, const struct format *format)
{
	struct matcher *matcher;
	const char *anchor = "";
	size_t i, length;

	for (; format->pattern; format++) {
		reader->matchers = grow(reader->matchers, reader->count, sizeof(*matcher));
		matcher = &reader->matchers[reader->count++];
		length = template_anchor(format->pattern, &anchor);
		matcher->format = format;
		matcher->anchor = add_word(reader, anchor, length, !format->needs_context);
		matcher->pattern.template = format->pattern;
		for (i = 0; i < MAX_EXTRAS; i++)
			matcher->extras[i].template = format->extras[i];
	}
}

void message_reader_init(struct message_reader *reader, struct observer observer)
{
	const struct format *const *table;

	reader->sequence.observer = observer;
	for (table = format_tables; *table; table++) {
		if (*table == generic_formats)
			reader->specific_count = reader->count;
		add_formats(reader, *table);
	}
	/* For a dump that lacks its first line. */
	add_word(reader, "00000000", 8, true);
	add_word(reader, "00 00 00 00", 11, true);
	add_word(reader, "00000030:", 9, true);
}

void message_reader_free(struct message_reader *reader)
{
	size_t i, extra;

	for (i = 0; i < reader->count; i++) {
		pattern_free(&reader->matchers[i].pattern);
		for (extra = 0; extra < MAX_EXTRAS; extra++)
			pattern_free(&reader->matchers[i].extras[extra]);
	}
	free(reader->matchers);
	sequence_free(&reader->sequence);
	word_set_free(&reader->distinctive);
	prefilter_free(&reader->prefilter);
}

static void start_error(struct log_error *error, const struct message *message)
{
	*error = (struct log_error){ .line = message->line, .qpn = -1 };
	facts_clear(&error->facts);
}

static void keep(struct message_reader *reader, const struct format *format,
		 struct log_error *error)
{
	if (format->continues)
		sequence_add_sequel(&reader->sequence, error);
	else if (format->precedes)
		sequence_add_prelude(&reader->sequence, error);
	else if (format->is_evidence)
		sequence_add_evidence(&reader->sequence, error);
	else if (error->info == &cut_dump_info)
		cqe_reader_header(&reader->cqes, error);
	else
		sequence_add(&reader->sequence, error);
}

/* "a {*} b" must not reach from one line into the next if that has an "a" of its own. */
static bool fits_later_line(struct pattern *pattern, const char *text, const struct match *match)
{
	const char *wrap = memchr(match->start, WRAP, match->end - match->start);
	struct match later = {};

	return wrap && pattern_find(pattern, text, wrap, match->end, &later);
}

/* The earliest match of the formats from @first to @end. The earlier row wins a tie. */
static struct matcher *earliest(const struct message_reader *reader, const struct message *message,
				size_t first, size_t end, const char *from, const char *limit,
				struct match *match)
{
	struct matcher *matcher, *found = NULL;
	struct match attempt;

	for (matcher = reader->matchers + first; matcher < reader->matchers + end; matcher++) {
		if (!word_set_has(message->words, matcher->anchor))
			continue;
		attempt = (struct match){};
		if (pattern_find(&matcher->pattern, message->text, from, limit, &attempt) &&
		    !fits_later_line(&matcher->pattern, message->text, &attempt)) {
			found = matcher;
			*match = attempt;
			limit = attempt.start;
		}
	}
	return found;
}

static struct matcher *next_specific(const struct message_reader *reader,
				     const struct message *message, const char *from,
				     const char *limit, struct match *match)
{
	struct matcher *found = NULL;
	const char *step_end;

	for (; !found && from < limit; from = step_end) {
		step_end = limit - from > SEARCH_STEP ? from + SEARCH_STEP : limit;
		found = earliest(reader, message, 0, reader->specific_count, from, step_end, match);
	}
	return found;
}

/* The message that reaches @from ends at the next one, or at the line on which that starts. */
static const char *message_end(const struct message_reader *reader, const struct message *message,
			       const char *from)
{
	const char *wrap, *end = from + strnlen(from, 1024);
	struct match next;

	if (!next_specific(reader, message, from, end, &next))
		return end;
	wrap = memrchr(from, WRAP, next.start - from);
	return wrap ?: next.start;
}

/* They are read once for a line, however many errors it has. */
static void add_host_and_time(struct message_reader *reader, const struct message *message,
			      struct log_error *error)
{
	if (!reader->has_prefix) {
		find_host(message->text, reader->host);
		reader->when = find_time(message->text);
		reader->has_prefix = true;
	}
	if (!*error->host)
		memcpy(error->host, reader->host, LOG_NAME_SIZE);
	error->when = reader->when;
}

/* Returns false if the match means nothing. */
static bool read_match(struct message_reader *reader, const struct message *message,
		       const char *from, struct matcher *matcher, struct reading *reading)
{
	const struct format *format = matcher->format;
	const char *end;
	struct log_error error;
	struct match whole = reading->match;
	char after;
	bool known;
	int i;

	/* A line that is not known may be followed by anything. */
	if (equals(format->printer, generic_formats->printer))
		end = strchrnul(whole.end, WRAP);
	else
		end = message_end(reader, message, whole.end);
	for (i = 0; i < MAX_EXTRAS && format->extras[i]; i++)
		pattern_find(&matcher->extras[i], message->text, from, end, &reading->match);
	reading->match.start = whole.start;
	reading->match.end = whole.end;
	start_error(&error, message);
	error.printer = format->printer;
	capture_text(&reading->match, SLOT_HOST, error.host, LOG_NAME_SIZE);
	facts_read(&error.facts, &reading->match);
	add_host_and_time(reader, message, &error);
	find_device(from, memchr(whole.end, WRAP, end - whole.end) ?: end, error.device);
	sequence_recall(&reader->sequence, &error);

	after = *end;
	message->text[end - message->text] = '\0';
	reading->format = format;
	reading->line = from;
	reading->error = &error;
	known = interpret(reading);
	message->text[end - message->text] = after;
	if (known)
		keep(reader, format, &error);
	reading->error = NULL;
	return known;
}

static const char *read_row(struct message_reader *reader, const struct message *message,
			    const char *from, const char *limit)
{
	struct log_error error;
	const char *end;

	start_error(&error, message);
	end = cqe_reader_row(&reader->cqes, from, limit, &error);
	if (!error.info)
		return end;
	add_host_and_time(reader, message, &error);
	sequence_add(&reader->sequence, &error);
	return end;
}

/* Returns where the last known thing ends, or NULL if there is none. */
static const char *read_specific(struct message_reader *reader, const struct message *message,
				 const char *limit)
{
	const char *row_end, *from = message->text, *known_end = NULL;
	struct matcher *matcher;
	struct reading reading;

	while (from < limit) {
		matcher = next_specific(reader, message, from, limit, &reading.match);
		while ((row_end = read_row(reader, message, from,
					   matcher ? reading.match.start : limit))) {
			from = row_end;
			known_end = row_end;
		}
		if (!matcher)
			break;
		if (from <= reading.match.start &&
		    read_match(reader, message, from, matcher, &reading))
			known_end = reading.match.end;
		from = from > reading.match.end ? from : reading.match.end;
	}
	return known_end;
}

/* A loose pattern must not take the start of a known message for the rest of its own line. */
static bool reaches_known_message(const struct message_reader *reader,
				  const struct message *message, const struct match *match)
{
	const char *wrap = memchr(match->start, WRAP, match->end - match->start);
	struct match later;

	return wrap && next_specific(reader, message, wrap, match->end, &later);
}

static const char *read_generic(struct message_reader *reader, const struct message *message,
				const char *limit)
{
	struct matcher *matcher;
	struct reading reading;
	const char *from;
	size_t i;

	for (i = reader->specific_count; i < reader->count; i++) {
		for (from = message->text;
		     (matcher = earliest(reader, message, i, i + 1, from, limit, &reading.match));
		     from = reading.match.end) {
			if (!reaches_known_message(reader, message, &reading.match) &&
			    read_match(reader, message, message->text, matcher, &reading))
				return reading.match.end;
			if (from - message->text > 1024)
				break;
		}
	}
	return NULL;
}

unsigned int message_read(struct message_reader *reader, const struct message *message)
{
	const char *end, *at = message->text, *limit = strchrnul(at, WRAP);
	unsigned int lines = 1;

	reader->has_prefix = false;
	end = read_specific(reader, message, limit) ?: read_generic(reader, message, limit);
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
	sequence_flush(&reader->sequence);
	for (; reader->cqes.open; reader->cqes.open--)
		emit_error(&reader->cqes.header, &reader->sequence.observer);
}
