// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/memory.h"
#include "diagnose/group.h"
#include "diagnose/order.h"

/* Owners notice one dead path at very different times. */
#define PATH_GAP_SECONDS 120
#define OWNER_GAP_SECONDS 10
/* Two silent peers may be chance. This many, this close together, point at our own link. */
#define PEERS_THAT_BLAME_THE_PORT 3
#define SAME_LINK_GAP_SECONDS 30

struct grouping {
	size_t leader; /* the index of its incident's earliest failure */
	const char *shares; /* for a leader */
	size_t incident; /* likewise */
};

struct groups {
	const struct fleet *fleet;
	struct end **failures;
	struct grouping *of;
	size_t count;
};

/* Failures with one key, each within @gap of the last, are one incident. */
struct link_rule {
	const char *shares;
	char *(*key)(const struct end *end); /* NULL if the rule is not for this failure */
	double gap;
	unsigned int min_peers;
};

struct keyed {
	char *key;
	size_t index;
};

static bool is_of_class(const struct end *end, enum fault_class fault_class)
{
	return end->diagnosis.verdict->fault_class == fault_class;
}

static bool has_path_trouble(const struct end *end)
{
	return !is_of_class(end, CLASS_OWN_PORT) &&
	       has_any_evidence(end->diagnosis.evidence,
				EVIDENCE(SILENCE, PEER_DISCONNECTED, REQUEST_UNANSWERED,
					 REPLY_UNANSWERED));
}

static char *port_key(const struct end *end)
{
	return format_string("%zu %s", end->host, port_name(&end->qp));
}

static char *dead_port(const struct end *end)
{
	if (is_of_class(end, CLASS_OWN_DEVICE))
		return format_string("%zu %s", end->host, end->qp.device);
	return is_of_class(end, CLASS_OWN_PORT) ? port_key(end) : NULL;
}

/* The QPs of one CQ fail with one time. */
static char *failed_cq(const struct end *end)
{
	if (end->qp.cause.kind != CAUSE_EVENT || !end->qp.cause.from_shared_queue)
		return NULL;
	return format_string("%zu %s %.6f", end->host, port_name(&end->qp),
			     has_exact_time(&end->qp) ? end->qp.when.latest : -1);
}

static char *silent_port(const struct end *end)
{
	if (!has_path_trouble(end) || is_peers_victim(end->diagnosis.verdict))
		return NULL;
	return has_evidence(end->diagnosis.evidence, SILENCE) ? port_key(end) : NULL;
}

static const char *peer_name(const struct end *end)
{
	if (end->qp.peer.address)
		return end->qp.peer.address;
	return end->qp.peer.lid < 0 ? "" : intern_format("%jd", end->qp.peer.lid);
}

/* An IP address is one peer to every host. */
static char *troubled_peer(const struct end *end)
{
	if (!has_path_trouble(end))
		return NULL;
	return *peer_name(end) ? copy_string(peer_name(end)) : port_key(end);
}

static char *owner_key(const struct end *end, const char *detail)
{
	return format_string("%zu %s %jd %s", end->host, end->qp.owner ?: "", end->qp.pid, detail);
}

/* The refused reconnects that follow a lost connection. */
static char *reconnecting_owner(const struct end *end)
{
	AUTO_FREE char *service = format_string("%s %jd", peer_name(end),
						end->qp.peer.service_port);

	if (!has_path_trouble(end) && !is_connect_failure(&end->qp.cause) &&
	    !is_of_class(end, CLASS_OWN_PORT) && !is_of_class(end, CLASS_OWN_DEVICE))
		return NULL;
	return end->qp.peer.service_port < 0 ? NULL : owner_key(end, service);
}

static char *faulty_owner(const struct end *end)
{
	if (has_path_trouble(end) || is_connect_failure(&end->qp.cause) ||
	    is_of_class(end, CLASS_OWN_PORT) || is_of_class(end, CLASS_OWN_DEVICE) ||
	    end->qp.cause.from_shared_queue)
		return NULL;
	return owner_key(end, end->qp.cause.name ?: "");
}

static size_t leader_of(struct groups *groups, size_t index)
{
	struct grouping *of = groups->of;

	for (; of[index].leader != index; index = of[index].leader)
		of[index].leader = of[of[index].leader].leader;
	return index;
}

static void join_groups(struct groups *groups, size_t a, size_t b, const char *shares)
{
	size_t x = leader_of(groups, a), y = leader_of(groups, b);
	size_t first = x < y ? x : y, second = x + y - first;

	if (x == y)
		return;
	groups->of[second].leader = first;
	groups->of[first].shares = groups->of[first].shares ?: groups->of[second].shares ?: shares;
}

static int by_key(const void *left, const void *right)
{
	const struct keyed *a = left, *b = right;

	return strcmp(a->key, b->key) ?: compare_numbers((double)a->index, (double)b->index);
}

static bool has_enough_peers(const struct groups *groups, const struct keyed *run, size_t length,
			     unsigned int wanted)
{
	AUTO_MAP struct map peers = {};
	size_t i;

	for (i = 0; i < length && peers.count < wanted; i++)
		map_add(&peers, peer_name(groups->failures[run[i].index]));
	return peers.count == wanted;
}

static bool follows(const struct groups *groups, const struct keyed *entry, double gap)
{
	return equals(entry[-1].key, entry->key) &&
	       time_on_timeline(groups->fleet, groups->failures[entry->index]) <=
		       time_on_timeline(groups->fleet, groups->failures[entry[-1].index]) + gap;
}

static void apply_link_rule(struct groups *groups, const struct link_rule *rule)
{
	AUTO_FREE struct keyed *all = allocate(groups->count, sizeof(*all));
	size_t i, run, member, count = 0;

	for (i = 0; i < groups->count; i++) {
		all[count] = (struct keyed){ rule->key(groups->failures[i]), i };
		count += !!all[count].key;
	}
	sort(all, count, sizeof(*all), by_key);
	for (i = 0; i < count; i += run) {
		for (run = 1; i + run < count && follows(groups, &all[i + run], rule->gap); run++)
			;
		if (!has_enough_peers(groups, &all[i], run, rule->min_peers))
			continue;
		for (member = 1; member < run; member++)
			join_groups(groups, all[i].index, all[i + member].index, rule->shares);
	}
	for (i = 0; i < count; i++)
		free(all[i].key);
}

static void join_both_ends(struct groups *groups)
{
	AUTO_FREE size_t *index_of = allocate(groups->fleet->end_count, sizeof(*index_of));
	const struct end *peer;
	size_t i;

	for (i = 0; i < groups->count; i++)
		index_of[groups->failures[i] - groups->fleet->ends] = i;
	for (i = 0; i < groups->count; i++) {
		peer = groups->failures[i]->peer;
		if (peer && is_failure(&peer->qp))
			join_groups(groups, i, index_of[peer - groups->fleet->ends], "connection");
	}
}

static void add_member(struct incident *incident, const struct end *end)
{
	incident->members = grow(incident->members, incident->count, sizeof(void *));
	incident->members[incident->count++] = end;
	/* What follows a connection that was never made cannot be its cause. */
	if (!incident->distinctive || (weight_of(end) > weight_of(incident->distinctive) &&
				       !is_connect_failure(&incident->members[0]->qp.cause)))
		incident->distinctive = end;
}

static struct incidents list_incidents(struct groups *groups)
{
	struct incidents incidents = { allocate(groups->count, sizeof(*incidents.items)) };
	struct grouping *leader;
	size_t i;

	for (i = 0; i < groups->count; i++) {
		leader = &groups->of[leader_of(groups, i)];
		if (leader == &groups->of[i]) {
			leader->incident = incidents.count;
			incidents.items[incidents.count++].shares = leader->shares;
		}
		add_member(&incidents.items[leader->incident], groups->failures[i]);
	}
	return incidents;
}

struct incidents find_incidents(const struct fleet *fleet)
{
	static const struct link_rule link_rules[] = {
		{ "port", dead_port, PATH_GAP_SECONDS },
		{ "cq", failed_cq, OWNER_GAP_SECONDS },
		{ "port", silent_port, SAME_LINK_GAP_SECONDS, PEERS_THAT_BLAME_THE_PORT },
		{ "peer", troubled_peer, PATH_GAP_SECONDS },
		{ "peer", reconnecting_owner, PATH_GAP_SECONDS },
		{ "owner", faulty_owner, OWNER_GAP_SECONDS },
	};
	size_t i, count;
	AUTO_FREE struct end **failures = fleet_failures(fleet, &count);
	AUTO_FREE struct grouping *of = allocate(count, sizeof(*of));
	struct groups groups = { fleet, failures, of, count };

	for (i = 0; i < count; i++)
		groups.of[i].leader = i;
	for (i = 0; i < ARRAY_SIZE(link_rules); i++)
		apply_link_rule(&groups, &link_rules[i]);
	join_both_ends(&groups);
	return list_incidents(&groups);
}

void incidents_free(struct incidents *incidents)
{
	while (incidents->count)
		free(incidents->items[--incidents->count].members);
	free(incidents->items);
}
