// SPDX-License-Identifier: GPL-2.0
#include "base/clock.h"
#include "base/memory.h"
#include "report/blame.h"
#include "report/chart.h"

/* The first hosts get a row each, and the others share the remaining rows. */
#define MAX_ROWS 24
#define OWN_ROWS 12
/* Marks that would cover each other are one mark. */
#define COLUMNS 80
#define TICKS 4
#define MAX_LABEL 34

#define WIDTH 1100
#define LEFT 310
#define RIGHT 50
#define TOP 8
#define ROW_HEIGHT 28

enum mark {
	MARK_OTHER,
	MARK_END,
	MARK_COMPLAINT,
	MARK_FAULT,
	MARKS
};

struct row {
	const struct party *first;
	size_t hosts;
	bool is_suspect;
	const struct sign *marks[COLUMNS + 1][MARKS];
	bool has_arrow[COLUMNS + 1][MAX_ROWS];
};

struct chart {
	struct row rows[MAX_ROWS];
	size_t row_count;
	size_t *row_of; /* by a party's index */
	double start, span;
};

void write_escaped(FILE *out, const char *text)
{
	for (; text && *text; text++)
		fprintf(out,
			!is_printable(*text) && *text != '\n' ? "?" :
			strchr("&<>\"'", *text)		      ? "&#%d;" :
								"%c",
			*text);
}

static void enlist(const struct party **order, size_t *count, size_t *seen,
		   const struct party *party)
{
	if (party && !seen[party->index]++)
		order[(*count)++] = party;
}

/* The suspects come first, and then the others in the order of their trouble. */
static void assign_rows(struct chart *chart, size_t party_count, const struct finding *finding)
{
	AUTO_FREE const struct party **order = allocate(party_count, sizeof(void *));
	const struct suspect *first = finding->suspects;
	size_t i, row, suspects, count = 0;

	enlist(order, &count, chart->row_of, finding->suspect_count ? first->actor->party : NULL);
	enlist(order, &count, chart->row_of,
	       finding->suspect_count && first->charge == CHARGE_PATH ? first->other->party : NULL);
	suspects = count;
	for (i = 0; i < finding->count; i++) {
		enlist(order, &count, chart->row_of, finding->signs[i]->whom.party);
		enlist(order, &count, chart->row_of, finding->signs[i]->who.party);
	}
	for (i = 0; i < count; i++) {
		row = i < OWN_ROWS || count <= MAX_ROWS ?
			      i :
			      OWN_ROWS +
				      (i - OWN_ROWS) * (MAX_ROWS - OWN_ROWS) / (count - OWN_ROWS);
		chart->row_of[order[i]->index] = row;
		if (!chart->rows[row].hosts++)
			chart->rows[row].first = order[i];
		chart->rows[row].is_suspect = i < suspects;
		chart->row_count = row + 1;
	}
}

static double x_of(size_t column)
{
	return LEFT + (double)column * (WIDTH - LEFT - RIGHT) / COLUMNS;
}

static size_t y_of(size_t row)
{
	return TOP + row * ROW_HEIGHT + ROW_HEIGHT / 2;
}

static enum mark mark_of(const struct sign *sign, const struct finding *finding)
{
	if (is_complaint(sign))
		return MARK_COMPLAINT;
	if (!is_fault(sign))
		return MARK_OTHER;
	return (!is_plain_end(sign) && !sign->cause) || sign == finding->suspects->sign ?
		       MARK_FAULT :
		       MARK_END;
}

static void place_signs(struct chart *chart, const struct finding *finding)
{
	const struct sign *sign, **mark;
	struct row *row;
	size_t i, column;

	chart->start = finding->signs[0]->latest;
	for (i = 0; i < finding->count && is_timed(finding->signs[i]); i++)
		chart->span = fmax(finding->signs[i]->latest - chart->start, 0.001);
	for (i = 0; i < finding->count; i++) {
		sign = finding->signs[i];
		row = &chart->rows[chart->row_of[sign->who.party->index]];
		/* With no times, the order of cause and effect is all that there is. */
		column = is_timed(sign) ?
				 (size_t)((sign->latest - chart->start) / chart->span * COLUMNS) :
			 chart->span ? COLUMNS :
				       (size_t)fmin(COLUMNS, 4.0 * sign->depth);
		mark = &row->marks[column][mark_of(sign, finding)];
		*mark = *mark ?: sign;
		if (is_complaint(sign) && sign->whom.party)
			row->has_arrow[column][chart->row_of[sign->whom.party->index]] = true;
	}
}

static void draw_lane(FILE *out, const struct row *row, size_t y)
{
	AUTO_FREE char *name = copy_bytes(row->first->name, strnlen(row->first->name, MAX_LABEL));

	if (row->is_suspect)
		fprintf(out, "<rect class=suspect y=%zu width=%d height=%d />", y - ROW_HEIGHT / 2,
			WIDTH, ROW_HEIGHT);
	fprintf(out, "<path class=rule d='M%d %zuH%d'/><text x=6 y=%zu>", LEFT, y, WIDTH - RIGHT,
		y + 5);
	write_escaped(out, name);
	if (row->hosts > 1)
		fprintf(out, " and %zu more", row->hosts - 1);
	else if (!row->first->is_heard)
		fputs(" (no input)", out);
	fputs("</text>\n", out);
}

static void draw_arrows(FILE *out, const struct chart *chart, size_t from)
{
	size_t column, to;
	int way;

	for (column = 0; column <= COLUMNS; column++) {
		for (to = 0; to < chart->row_count; to++) {
			way = to < from ? -1 : 1;
			if (chart->rows[from].has_arrow[column][to] && to != from)
				fprintf(out, "<path class=%s d='M%.1f %zuV%jdm-4 %dl4 %dl4 %d'/>\n",
					chart->rows[to].is_suspect ? "accuses" : "echoes",
					x_of(column), y_of(from), (int64_t)y_of(to) - way * 6L,
					-7 * way, 7 * way, -7 * way);
		}
	}
}

static void draw_marks(FILE *out, const struct row *row, size_t y)
{
	static const char *const looks[MARKS] = { "class=other r=3", "class=ended r=4",
						  "class=complaint r=4.5", "class=fault r=7" };
	size_t column, mark;

	for (column = 0; column <= COLUMNS; column++) {
		for (mark = 0; mark < MARKS; mark++) {
			AUTO_FREE char *words = row->marks[column][mark] ?
							sign_in_words(row->marks[column][mark]) :
							NULL;

			if (!words)
				continue;
			fprintf(out, "<circle %s cx=%.1f cy=%zu><title>", looks[mark], x_of(column),
				y);
			write_escaped(out, words);
			fputs("</title></circle>\n", out);
		}
	}
}

static void draw_key(FILE *out, const struct chart *chart)
{
	AUTO_FREE char *time = chart->span ? format_wall_time(chart->start) : NULL;

	fputs("<p><span class=fault>&#9679;</span> its own fault &nbsp; <span class=complaint>"
	      "&#9679;</span> a complaint, with an arrow to the peer &nbsp; <span class=ended>"
	      "&#9679;</span> a process ended &nbsp; <span class=other>&#9679;</span> affected<br>",
	      out);
	if (time)
		fprintf(out,
			"Seconds from %s. Hosts that no handshake relates keep their own clocks.",
			time);
	else
		fputs("The input has no times, so each effect is drawn to the right of its cause.",
		      out);
	fputs("</p>\n", out);
}

void draw_chart(FILE *out, const struct inquiry *inquiry, const struct finding *finding)
{
	AUTO_FREE size_t *row_of = allocate(inquiry->parties.count, sizeof(*row_of));
	AUTO_FREE struct chart *chart = allocate(1, sizeof(*chart));
	size_t i;

	chart->row_of = row_of;
	assign_rows(chart, inquiry->parties.count, finding);
	place_signs(chart, finding);
	fprintf(out, "<h2>Who complained of whom</h2>\n<svg viewBox='0 0 %d %zu' role=img>\n",
		WIDTH, y_of(chart->row_count) + ROW_HEIGHT / 2);
	for (i = 0; i < chart->row_count; i++)
		draw_lane(out, &chart->rows[i], y_of(i));
	for (i = 0; i < chart->row_count; i++)
		draw_arrows(out, chart, i);
	for (i = 0; i < chart->row_count; i++)
		draw_marks(out, &chart->rows[i], y_of(i));
	for (i = 0; chart->span && i <= TICKS; i++)
		fprintf(out, "<text class=tick x=%.1f y=%zu>%.*f s</text>\n",
			x_of(i * COLUMNS / TICKS), y_of(chart->row_count), chart->span < 1 ? 3 : 1,
			chart->span * (double)i / TICKS);
	fputs("</svg>\n", out);
	draw_key(out, chart);
}
