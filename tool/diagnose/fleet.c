// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "diagnose/fleet.h"
#include "model/facts.h"

/* One load of the module has one monotonic clock. */
static size_t host_for(struct fleet *fleet, const struct snapshot *snapshot)
{
	size_t i;

	for (i = 0; i < fleet->host_count; i++) {
		if (equals(fleet->hosts[i].load_id, snapshot->load_id))
			return i;
	}
	fleet->hosts = grow(fleet->hosts, i, sizeof(*fleet->hosts));
	fleet->hosts[i].name = copy_string(snapshot->host);
	fleet->hosts[i].load_id = copy_string(snapshot->load_id);
	return fleet->host_count++;
}

static void take_records(struct fleet *fleet, struct records *records, size_t index, double taken)
{
	struct host *host = &fleet->hosts[index];
	struct record *record;
	double wall;
	size_t i;

	for (i = 0; i < records->count; i++) {
		record = records->items[i];
		fleet->ends = grow(fleet->ends, fleet->end_count, sizeof(*fleet->ends));
		fleet->ends[fleet->end_count++] = (struct end){
			.record = record,
			.host = index,
			.taken = taken,
			.failed = has_failed(record),
		};
		if (!host->has_time && parse_wall_time(origin_at(record), &wall)) {
			host->to_timeline = wall - origin_mono(record);
			host->has_time = true;
		}
	}
	records->count = 0;
}

void fleet_add(struct fleet *fleet, struct snapshot *snapshot)
{
	size_t host = host_for(fleet, snapshot);
	double taken = 0;

	parse_wall_time(snapshot->taken_at, &taken);
	take_records(fleet, &snapshot->failures, host, taken);
	take_records(fleet, &snapshot->others, host, taken);
}

static int compare_qps(const struct end *a, const struct end *b)
{
	return compare_numbers((double)a->host, (double)b->host)			  ?:
		       compare_numbers(birth_mono(a->record), birth_mono(b->record))	  ?:
		       strcmp(record_get(a->record, "qpn"), record_get(b->record, "qpn")) ?:
		       strcmp(record_get(a->record, "device"), record_get(b->record, "device"));
}

static int by_qp_then_newest(const void *left, const void *right)
{
	const struct end *a = left, *b = right;

	return compare_qps(a, b) ?: b->failed - a->failed ?: compare_numbers(b->taken, a->taken);
}

/* Two dumps of one host can hold the same QP. The later knows more, but for what has gone since. */
static void drop_repeats(struct fleet *fleet)
{
	size_t i, kept = 0;

	sort(fleet->ends, fleet->end_count, sizeof(*fleet->ends), by_qp_then_newest);
	for (i = 0; i < fleet->end_count; i++) {
		if (kept && !compare_qps(&fleet->ends[kept - 1], &fleet->ends[i])) {
			if (fleet->ends[kept - 1].failed && fleet->ends[i].failed)
				record_inherit(fleet->ends[kept - 1].record, fleet->ends[i].record);
			record_free(fleet->ends[i].record);
		} else {
			fleet->ends[kept++] = fleet->ends[i];
		}
	}
	fleet->end_count = kept;
}

struct clock_link {
	struct host *from;
	struct host *to;
	struct peer peer;
};

static int by_doubt(const void *a, const void *b)
{
	return compare_numbers(((const struct clock_link *)a)->peer.doubt,
			       ((const struct clock_link *)b)->peer.doubt);
}

/* Spreads one host's clock along connections, the surest first. Wall clocks are the last resort. */
static void align_clocks(struct fleet *fleet)
{
	AUTO_FREE struct clock_link *links = allocate(fleet->end_count, sizeof(*links));
	struct clock_link *link;
	size_t i, count = 0;
	struct end *end;

	for (i = 0; i < fleet->end_count; i++) {
		end = &fleet->ends[i];
		if (!end->peer || end->peer->host == end->host)
			continue;
		links[count] = (struct clock_link){ &fleet->hosts[end->host],
						    &fleet->hosts[end->peer->host],
						    peer_of(end->record, end->peer->record) };
		count += links[count].peer.has_offset;
	}
	sort(links, count, sizeof(*links), by_doubt);
	for (i = 0; i < fleet->host_count && !fleet->hosts[i].has_time; i++)
		;
	if (i < fleet->host_count)
		fleet->hosts[i].aligned = true;
	for (i = 0; i < count; i++) {
		link = &links[i];
		if (link->from->aligned && !link->to->aligned) {
			link->to->to_timeline = link->from->to_timeline + link->peer.offset;
			link->to->aligned = true;
			i = (size_t)-1;
		}
	}
}

void fleet_connect(struct fleet *fleet, bool use_peers)
{
	struct peer peer;
	struct end *end;
	size_t i;

	drop_repeats(fleet);
	pair_ends(fleet);
	align_clocks(fleet);
	for (i = 0; i < fleet->end_count; i++) {
		end = &fleet->ends[i];
		if (!end->failed)
			continue;
		peer = use_peers && end->peer ? peer_of(end->record, end->peer->record) :
						(struct peer){};
		end->diagnosis = diagnose(end->record, &peer);
	}
}

void fleet_free(struct fleet *fleet)
{
	while (fleet->end_count)
		record_free(fleet->ends[--fleet->end_count].record);
	while (fleet->host_count--) {
		free(fleet->hosts[fleet->host_count].name);
		free(fleet->hosts[fleet->host_count].load_id);
	}
	free(fleet->ends);
	free(fleet->hosts);
}

double time_on_timeline(const struct fleet *fleet, const struct end *end)
{
	return origin_mono(end->record) + fleet->hosts[end->host].to_timeline;
}

static int by_time(const void *left, const void *right, void *fleet)
{
	const struct end *a = *(struct end *const *)left, *b = *(struct end *const *)right;

	return compare_numbers(time_on_timeline(fleet, a), time_on_timeline(fleet, b)) ?:
		       (a > b) - (a < b);
}

struct end **fleet_failures(const struct fleet *fleet, size_t *count)
{
	struct end **failures = allocate(fleet->end_count, sizeof(void *));
	size_t i;

	for (i = 0, *count = 0; i < fleet->end_count; i++) {
		if (fleet->ends[i].failed)
			failures[(*count)++] = &fleet->ends[i];
	}
	qsort_r(failures, *count, sizeof(void *), by_time, (void *)fleet);
	return failures;
}
