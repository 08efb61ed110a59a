// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/memory.h"
#include "input/log/rows.h"

static void add_row(struct rows *rows, const struct format *format, bool is_generic)
{
	struct template_word words[MAX_TEMPLATE_WORDS];
	size_t i, count = template_words(format->pattern, words);
	struct row *row;

	rows->items = grow(rows->items, rows->count, sizeof(*row));
	row = &rows->items[rows->count++];
	row->format = format;
	row->is_generic = is_generic;
	row->pattern.template = format->pattern;
	for (i = 0; i < count; i++)
		row->words[i] = prefilter_add(&rows->prefilter, words[i].start, words[i].length);
	for (i = 0; i < MAX_EXTRAS; i++)
		row->extras[i].template = format->extras[i];
}

void rows_init(struct rows *rows)
{
	static const char *const dump_words[] = { "00000000", "00 00 00 00", "00000030:" };
	const struct format *const *table, *format;
	bool is_generic = false;
	struct row *row;
	size_t i;

	for (table = format_tables; *table; table++) {
		is_generic |= *table == generic_formats;
		for (format = *table; format->pattern; format++)
			add_row(rows, format, is_generic);
	}
	for (i = 0; i < ARRAY_SIZE(dump_words); i++)
		word_set_add(&rows->dump_words,
			     prefilter_add(&rows->prefilter, dump_words[i], strlen(dump_words[i])));
	rows->chosen = allocate(rows->count, sizeof(void *));
	rows->by_anchor = allocate(rows->prefilter.count + 1, sizeof(void *));
	for (row = rows->items; row < rows->items + rows->count; row++) {
		row->next = rows->by_anchor[row->words[0]];
		rows->by_anchor[row->words[0]] = row;
		word_set_add(&rows->anchors, row->words[0]);
	}
}

static bool has_words(const struct row *row, const struct word_set *words)
{
	size_t i;

	for (i = 1; i < MAX_TEMPLATE_WORDS && row->words[i] != NO_WORD; i++) {
		if (!word_set_has(words, row->words[i]))
			return false;
	}
	return true;
}

static void choose(struct rows *rows, struct row *row)
{
	size_t place = rows->chosen_count++;

	for (; place && rows->chosen[place - 1] > row; place--)
		rows->chosen[place] = rows->chosen[place - 1];
	rows->chosen[place] = row;
	rows->specific_count += !row->is_generic;
	row->barren_from = row->barren_to = NULL;
}

void rows_choose(struct rows *rows, const struct word_set *words)
{
	struct row *row;
	uint64_t bits;
	size_t part;

	rows->chosen_count = rows->specific_count = 0;
	for (part = 0; part < words->part_count && part < rows->anchors.part_count; part++) {
		for (bits = words->parts[part] & rows->anchors.parts[part]; bits;
		     bits &= bits - 1) {
			for (row = rows->by_anchor[part * 64 + __builtin_ctzll(bits)]; row;
			     row = row->next) {
				if (has_words(row, words))
					choose(rows, row);
			}
		}
	}
}

void rows_free(struct rows *rows)
{
	size_t i, extra;

	for (i = 0; i < rows->count; i++) {
		pattern_free(&rows->items[i].pattern);
		for (extra = 0; extra < MAX_EXTRAS; extra++)
			pattern_free(&rows->items[i].extras[extra]);
	}
	free(rows->items);
	free(rows->by_anchor);
	free(rows->chosen);
	word_set_free(&rows->anchors);
	word_set_free(&rows->dump_words);
	prefilter_free(&rows->prefilter);
}
