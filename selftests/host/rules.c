// SPDX-License-Identifier: GPL-2.0
/* usage: rules SEED. Random histories, with what must hold after each step. */
#include <stdio.h>
#include <stdlib.h>

#include "rules/cause.h"
#include "rules/retention.h"
#include "rules/ring.h"

#define ROUNDS 300
#define STEPS 400
#define STORM_GAP 10
#define HOLDERS 4

static bool broken;

#define expect(condition) note(condition, #condition, __LINE__)

static void note(bool holds, const char *condition, int line)
{
	if (!holds && !broken)
		printf("# line %d: %s\n", line, condition);
	broken |= !holds;
}

static unsigned int below(unsigned int limit)
{
	return random() % limit;
}

/* The model keeps every entry, and the ring must be its tail. */
static void ring_is_the_tail_of_history(void)
{
	struct qperr_event slots[QPERR_MAX_RING_SIZE], copy[QPERR_MAX_RING_SIZE], all[STEPS] = {};
	unsigned int i, step, count = 0, size = 4 + below(30);
	struct qperr_event event, *last;
	struct qperr_ring ring;

	qperr_ring_init(&ring, slots, size);
	for (step = 0; step < STEPS; step++) {
		event = (struct qperr_event){ .time = step,
					      .kind = below(2) ? QPERR_EV_FLUSH : below(2),
					      .value = 1 + below(2) };
		last = count ? &all[count - 1] : NULL;
		if (last && last->kind == QPERR_EV_FLUSH && event.kind == QPERR_EV_FLUSH)
			last->value += event.value;
		else if (last && last->kind == event.kind && last->value == event.value)
			last->repeats++;
		else
			all[count++] = event;
		if (event.kind == QPERR_EV_FLUSH)
			qperr_ring_add_flushes(&ring, event.time, event.value);
		else
			qperr_ring_add(&ring, &event);

		expect(ring.used == (count < size ? count : size) &&
		       ring.used + ring.lost == count);
		qperr_ring_copy(&ring, copy);
		for (i = 0; i < ring.used && !broken; i++) {
			last = &all[ring.lost + i];
			expect(copy[i].time == last->time && copy[i].value == last->value &&
			       copy[i].repeats == last->repeats);
		}
	}
}

static void sorting_is_stable(void)
{
	struct qperr_event events[64];
	unsigned int i, count = below(65);

	for (i = 0; i < count; i++)
		events[i] = (struct qperr_event){ .time = below(10), .value = i };
	qperr_events_sort(events, count);
	for (i = 1; i < count; i++)
		expect(events[i - 1].time * 100 + events[i - 1].value <
		       events[i].time * 100 + events[i].value);
}

struct failure {
	struct qperr_retained entry;
	unsigned int storm;
	unsigned int holder;
	bool expendable;
	bool kept;
};

static void check_order(const struct failure *all, unsigned int count, const struct failure *gone,
			unsigned int latest_storm)
{
	unsigned int i, before = 0, after = 0;

	for (i = 0; i < count; i++) {
		if (!all[i].kept)
			continue;
		expect(gone->expendable || !all[i].expendable);
		if (all[i].holder != gone->holder || all[i].expendable != gone->expendable)
			continue;
		before += &all[i] < gone;
		after += &all[i] > gone;
		expect(all[i].storm >= gone->storm);
	}
	/* An older storm goes from its start, and the latest from its middle. */
	if (gone->expendable || gone->storm < latest_storm)
		expect(!before);
	else
		expect(before == after || before == after + 1);
}

/* These histories take minutes, so age can only break a tie. */
static void check_share(const struct failure *all, unsigned int count, const struct failure *gone)
{
	unsigned int i, held[HOLDERS] = {};

	for (i = 0; i < count; i++)
		held[all[i].holder] += all[i].kept;
	for (i = 0; i < HOLDERS && !gone->expendable; i++)
		expect(held[i] <= held[gone->holder] + 1);
}

static void retention_drops_the_least_useful(void)
{
	unsigned int i, limit = 1 + below(40), storms[HOLDERS] = {}, kept = 0;
	u32 time = 1, last_time[HOLDERS] = {};
	static struct qperr_retention retention;
	struct failure all[STEPS], *gone;

	retention = (struct qperr_retention){};
	for (i = 0; i < STEPS; i++, kept++) {
		unsigned int holder = below(1 + below(HOLDERS));

		time += below(50) ? below(2) : 3 * STORM_GAP;
		all[i] = (struct failure){ .holder = holder,
					   .expendable = !below(10),
					   .kept = true };
		if (all[i].expendable) {
			qperr_retention_add_expendable(&retention, &all[i].entry, holder, time);
		} else {
			storms[holder] += time - last_time[holder] > STORM_GAP;
			last_time[holder] = time;
			all[i].storm = storms[holder];
			qperr_retention_add(&retention, &all[i].entry, holder, time, STORM_GAP);
		}
		limit = below(100) ? limit : 1 + below(40);
		while ((gone = (struct failure *)qperr_retention_evict(&retention, limit, time))) {
			expect(gone->kept);
			gone->kept = false;
			kept--;
			check_order(all, i + 1, gone, storms[gone->holder]);
			check_share(all, i + 1, gone);
		}
		expect(retention.count == kept + 1 && retention.count <= limit);
	}
}

/* Returns how many of the first holder's entries outlive the second's storm, @days later. */
static unsigned int survivors(unsigned int entries, unsigned int days)
{
	static struct qperr_retained all[2 * STEPS];
	static struct qperr_retention retention;
	unsigned int i, left = 0;
	u32 now = 0;

	retention = (struct qperr_retention){};
	for (i = 0; i < entries + STEPS; i++) {
		now = i < entries ? 1 : 1 + days * 86400;
		qperr_retention_add(&retention, &all[i], i >= entries, now, STORM_GAP);
		qperr_retention_evict(&retention, 100, now);
	}
	for (i = 0; i < entries; i++)
		left += !!all[i].holder;
	return left;
}

static void age_counts(void)
{
	expect(survivors(100, 0) == 50);
	expect(survivors(100, 7) < 15);
	expect(survivors(3, 7) == 3);
	expect(!survivors(1 + below(100), 730));
}

static void first_specific_cause_stays(void)
{
	struct qperr_cause pinned = {}, first = {}, offer;
	u64 failed = 0;
	int step;

	for (step = 1; step < 8; step++) {
		offer = (struct qperr_cause){ .time = step * 10,
					      .kind = 1 + below(QPERR_CAUSE_SYNDROME),
					      .code = step };
		if (!first.kind ||
		    (qperr_cause_is_replaceable(&first) && !qperr_cause_is_replaceable(&offer)))
			first = offer;
		failed = failed ?: offer.time;
		qperr_cause_offer(&pinned, &offer);
		expect(pinned.code == first.code && pinned.time == failed);
	}
	offer = (struct qperr_cause){ .time = 1, .kind = QPERR_CAUSE_EVENT };
	expect(qperr_cause_offer(&pinned, &offer) && pinned.time == 1);
}

static void only_error_or_recovery_fails_a_teardown(void)
{
	struct qperr_teardown_evidence seen = { below(2), below(2), below(2), below(2), below(2) };
	enum qperr_cause_kind kind = qperr_judge_teardown(&seen);

	if (seen.device_leaving || (!seen.recovery_stack && (!seen.in_error || seen.iwarp)))
		expect(kind == QPERR_CAUSE_NONE);
	else if (seen.in_error && !seen.iwarp)
		expect(kind == QPERR_CAUSE_UNKNOWN);
	else
		expect(kind == (seen.connected ? QPERR_CAUSE_OWNER_RECOVERY : QPERR_CAUSE_NONE));
}

int main(int argc, char **argv)
{
	static const struct {
		void (*run)(void);
		const char *name;
	} * property, properties[] = {
		{ ring_is_the_tail_of_history, "the ring is the tail of history" },
		{ sorting_is_stable, "sorting events is stable" },
		{ retention_drops_the_least_useful, "retention drops the least useful" },
		{ age_counts, "age counts against a holder" },
		{ first_specific_cause_stays, "the first specific cause stays" },
		{ only_error_or_recovery_fails_a_teardown,
		  "only an error or recovery fails a teardown" },
		{},
	};
	int round, failures = 0;

	srandom(argc > 1 ? atoi(argv[1]) : 1);
	puts("TAP version 13");
	for (property = properties; property->run; property++) {
		for (round = 0, broken = false; round < ROUNDS; round++)
			property->run();
		printf("%s %td %s\n", broken ? "not ok" : "ok", property - properties + 1,
		       property->name);
		failures += broken;
	}
	printf("1..%td\n", property - properties);
	return !!failures;
}
