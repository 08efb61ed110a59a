// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "diagnose/clocks.h"
#include "diagnose/fleet.h"

/* One load of the module has one monotonic clock. */
static size_t host_for(struct fleet *fleet, const struct source *source)
{
	size_t index = map_add(&fleet->load_ids, source->load_id)->index;

	if (index == fleet->host_count) {
		fleet->hosts = grow(fleet->hosts, index, sizeof(*fleet->hosts));
		fleet->hosts[fleet->host_count++].name = source->host;
	}
	return index;
}

void fleet_add(struct fleet *fleet, struct source *source)
{
	size_t i, index = host_for(fleet, source);
	struct host *host = &fleet->hosts[index];
	struct observation *qp;
	double wall;

	for (i = 0; i < source->qps.count; i++) {
		qp = &source->qps.items[i];
		qp->host = host->name;
		fleet->ends = grow(fleet->ends, fleet->end_count, sizeof(*fleet->ends));
		fleet->ends[fleet->end_count++] = (struct end){ .qp = *qp, .host = index };
		if (!host->has_time && parse_wall_time(qp->wall_time, &wall)) {
			host->to_timeline = wall - qp->when.latest;
			host->has_time = true;
		}
	}
	source->qps.count = 0;
}

void fleet_add_all(struct fleet *fleet, struct sources *sources)
{
	size_t i;

	for (i = 0; i < sources->count; i++)
		fleet_add(fleet, &sources->items[i]);
}

/* Failures of one moment are listed in this order. */
static int compare_as_text(int64_t a, int64_t b)
{
	char first[24], second[24];

	snprintf(first, sizeof(first), "%jd", a);
	snprintf(second, sizeof(second), "%jd", b);
	return strcmp(first, second);
}

static int by_qp(const void *left, const void *right)
{
	const struct end *a = left, *b = right;

	if (a->host != b->host)
		return a->host < b->host ? -1 : 1;
	if (a->qp.created != b->qp.created)
		return compare_numbers(a->qp.created, b->qp.created);
	if (a->qp.local.qpn != b->qp.local.qpn)
		return compare_as_text(a->qp.local.qpn, b->qp.local.qpn);
	return strcmp(a->qp.device, b->qp.device);
}

struct clock_link {
	struct host *from;
	struct host *to;
	struct clock_offset offset;
};

static int by_max_error(const void *a, const void *b)
{
	return compare_numbers(((const struct clock_link *)a)->offset.max_error,
			       ((const struct clock_link *)b)->offset.max_error);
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
						    offset_between(&end->qp, &end->peer->qp) };
		count += links[count].offset.is_known;
	}
	sort(links, count, sizeof(*links), by_max_error);
	for (i = 0; i < fleet->host_count && !fleet->hosts[i].has_time; i++)
		;
	if (i < fleet->host_count)
		fleet->hosts[i].aligned = true;
	for (i = 0; i < count; i++) {
		link = &links[i];
		if (link->from->aligned && !link->to->aligned) {
			link->to->to_timeline = link->from->to_timeline + link->offset.seconds;
			link->to->aligned = true;
			i = (size_t)-1;
		}
	}
}

void fleet_connect(struct fleet *fleet, bool use_peers)
{
	struct end *end;
	size_t i;

	sort(fleet->ends, fleet->end_count, sizeof(*fleet->ends), by_qp);
	pair_ends(fleet);
	align_clocks(fleet);
	for (i = 0; i < fleet->end_count; i++) {
		end = &fleet->ends[i];
		if (is_trouble(&end->qp))
			end->diagnosis = diagnose(&end->qp,
						  use_peers && end->peer ? &end->peer->qp : NULL);
	}
}

void fleet_free(struct fleet *fleet)
{
	while (fleet->end_count)
		observation_free(&fleet->ends[--fleet->end_count].qp);
	map_free(&fleet->load_ids);
	free(fleet->ends);
	free(fleet->hosts);
}

double time_on_timeline(const struct fleet *fleet, const struct end *end)
{
	return end->qp.when.latest + fleet->hosts[end->host].to_timeline;
}

/* A device that dies fails its QPs at one time, and gives the lowest ids to its users'. */
static int by_time(const void *left, const void *right, void *fleet)
{
	const struct end *a = *(struct end *const *)left, *b = *(struct end *const *)right;

	return compare_numbers(time_on_timeline(fleet, a), time_on_timeline(fleet, b)) ?:
		       compare_numbers((double)a->host, (double)b->host)	       ?:
		       compare_numbers((double)a->qp.id, (double)b->qp.id)	       ?:
		       (a > b) - (a < b);
}

struct end **fleet_failures(const struct fleet *fleet, size_t *count)
{
	struct end **failures = allocate(fleet->end_count, sizeof(void *));
	size_t i;

	for (i = 0, *count = 0; i < fleet->end_count; i++) {
		if (is_failure(&fleet->ends[i].qp))
			failures[(*count)++] = &fleet->ends[i];
	}
	qsort_r(failures, *count, sizeof(void *), by_time, (void *)fleet);
	return failures;
}
