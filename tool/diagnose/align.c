// SPDX-License-Identifier: GPL-2.0
/* Puts hosts on one timeline, along the surest of the connections between them. */
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "diagnose/clocks.h"
#include "diagnose/fleet.h"

struct clock_link {
	size_t from, to;
	double gap; /* by how much the wall clock of @to is behind that of @from */
	double max_error;
	const struct clock_link *next; /* of @from, in the tree */
};

struct node {
	size_t leader;
	const struct clock_link *links;
	double correction; /* to its wall clock */
	bool is_placed;
};

static int by_max_error(const void *left, const void *right)
{
	const struct clock_link *a = left, *b = right;

	return compare_numbers(a->max_error, b->max_error)		 ?:
		       compare_numbers((double)a->from, (double)b->from) ?:
		       compare_numbers((double)a->to, (double)b->to)	 ?:
		       compare_numbers(a->gap, b->gap);
}

static bool describe_link(const struct fleet *fleet, const struct end *end, struct clock_link *link)
{
	const struct host *ours = &fleet->hosts[end->host],
			  *theirs = &fleet->hosts[end->peer->host];
	struct clock_offset offset = any_offset_between(&end->qp, &end->peer->qp);

	*link = (struct clock_link){ end->host, end->peer->host,
				     ours->to_own_wall + offset.seconds - theirs->to_own_wall,
				     fmax(offset.max_error,
					  any_offset_between(&end->peer->qp, &end->qp).max_error) };
	/* Clocks that agree are left alone, or a long chain would add up its handshakes. */
	if (fabs(link->gap) <= link->max_error) {
		link->max_error += fabs(link->gap);
		link->gap = 0;
	}
	return offset.is_known && ours->has_time && theirs->has_time;
}

static size_t leader_of(struct node *nodes, size_t index)
{
	for (; nodes[index].leader != index; index = nodes[index].leader)
		nodes[index].leader = nodes[nodes[index].leader].leader;
	return index;
}

static void attach(struct node *nodes, struct clock_link *link)
{
	link->next = nodes[link->from].links;
	nodes[link->from].links = link;
}

/* Each link of the tree is there twice, the second time in @reversed. */
static void grow_tree(struct node *nodes, struct clock_link *links, size_t count,
		      struct clock_link *reversed)
{
	struct clock_link *link;

	sort(links, count, sizeof(*links), by_max_error);
	for (link = links; link < links + count; link++) {
		if (leader_of(nodes, link->from) == leader_of(nodes, link->to))
			continue;
		nodes[leader_of(nodes, link->to)].leader = leader_of(nodes, link->from);
		*reversed = (struct clock_link){ link->to, link->from, -link->gap,
						 link->max_error };
		attach(nodes, link);
		attach(nodes, reversed++);
	}
}

/* Fills @group with the hosts that @first reaches, and returns how many. */
static size_t spread(struct fleet *fleet, struct node *nodes, size_t first, size_t *group)
{
	const struct clock_link *link;
	size_t i, count = 1;

	group[0] = first;
	nodes[first].is_placed = true;
	for (i = 0; i < count; i++) {
		for (link = nodes[group[i]].links; link; link = link->next) {
			if (nodes[link->to].is_placed)
				continue;
			nodes[link->to].is_placed = true;
			nodes[link->to].correction = nodes[link->from].correction + link->gap;
			fleet->hosts[link->to].clock_error = fleet->hosts[link->from].clock_error +
							     link->max_error;
			group[count++] = link->to;
		}
	}
	return count;
}

/* A group takes the middle one of its wall clocks, so a wrong one misleads nobody. */
static void place_group(struct fleet *fleet, const struct node *nodes, const size_t *group,
			size_t count)
{
	AUTO_FREE double *corrections = allocate(count, sizeof(double));
	struct host *host;
	size_t i;

	for (i = 0; i < count; i++)
		corrections[i] = nodes[group[i]].correction;
	sort(corrections, count, sizeof(double), compare_doubles);
	for (i = 0; i < count; i++) {
		host = &fleet->hosts[group[i]];
		host->to_timeline += nodes[group[i]].correction - corrections[(count - 1) / 2];
		host->clock = group[0];
		host->aligned = count > 1 || (fleet->host_count == 1 && host->has_time);
	}
}

void align_clocks(struct fleet *fleet)
{
	AUTO_FREE struct clock_link *links = allocate(fleet->end_count / 2 + 1, sizeof(*links));
	AUTO_FREE struct clock_link *reversed = allocate(fleet->host_count, sizeof(*reversed));
	AUTO_FREE struct node *nodes = allocate(fleet->host_count, sizeof(*nodes));
	AUTO_FREE size_t *group = allocate(fleet->host_count, sizeof(*group));
	const struct end *end;
	size_t i, count = 0;

	for (end = fleet->ends; end < fleet->ends + fleet->end_count; end++) {
		if (end->peer && end->host < end->peer->host)
			count += describe_link(fleet, end, &links[count]);
	}
	for (i = 0; i < fleet->host_count; i++)
		nodes[i].leader = i;
	grow_tree(nodes, links, count, reversed);
	for (i = 0; i < fleet->host_count; i++) {
		if (!nodes[i].is_placed)
			place_group(fleet, nodes, group, spread(fleet, nodes, i, group));
	}
}
