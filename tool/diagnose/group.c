// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/memory.h"
#include "diagnose/group.h"
#include "model/facts.h"

/* Owners notice one dead path at very different times. */
#define PATH_GAP_SECONDS 120
#define OWNER_GAP_SECONDS 10
/* Two silent peers may be chance. This many, this close together, point at our own link. */
#define PEERS_THAT_BLAME_THE_PORT 3
#define SAME_LINK_GAP_SECONDS 30
#define PATH_TROUBLE \
	(IS(SILENCE) | IS(PEER_DISCONNECTED) | IS(REQUEST_UNANSWERED) | IS(REPLY_UNANSWERED))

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

static bool is_verdict(const struct end *end, enum verdict verdict)
{
	return end->diagnosis.rule->verdict == verdict;
}

static bool has_path_trouble(const struct end *end)
{
	return end->diagnosis.signs & PATH_TROUBLE && !is_verdict(end, LINK_DOWN);
}

static char *port_key(const struct end *end, const char *detail)
{
	return format_string("%zu %s/%s %s", end->host, record_get(end->record, "device"),
			     record_get(end->record, "port") ?: "1", detail);
}

static char *dead_port(const struct end *end)
{
	if (is_verdict(end, DEVICE_FAULT))
		return format_string("%zu %s", end->host, record_get(end->record, "device"));
	return is_verdict(end, LINK_DOWN) ? port_key(end, "") : NULL;
}

/* The QPs of one CQ fail with one time. */
static char *failed_cq(const struct end *end)
{
	return starts_with(record_get(end->record, "cause"), "event_") &&
			       record_get(end->record, "failed_queue") ?
		       port_key(end, record_get(end->record, "failed_mono") ?: "") :
		       NULL;
}

static char *silent_port(const struct end *end)
{
	return has_path_trouble(end) && end->diagnosis.signs & IS(SILENCE) &&
			       !is_verdict(end, PEER_CLOSED_FIRST) &&
			       !is_verdict(end, PEER_FAILED_FIRST) ?
		       port_key(end, "") :
		       NULL;
}

static const char *peer_name(const struct end *end)
{
	return peer_address(end->record) ?: record_get(end->record, "peer_lid") ?: "";
}

/* An IP address is one peer to every host. */
static char *troubled_peer(const struct end *end)
{
	if (!has_path_trouble(end))
		return NULL;
	return *peer_name(end) ? copy_string(peer_name(end)) : port_key(end, "");
}

static char *owner_key(const struct end *end, const char *detail)
{
	return format_string("%zu %s %s %s", end->host, record_get(end->record, "owner") ?: "",
			     record_get(end->record, "pid") ?: "", detail);
}

/* The refused reconnects that follow a lost connection. */
static char *reconnecting_owner(const struct end *end)
{
	AUTO_FREE char *service = format_string("%s %s", peer_name(end),
						record_get(end->record, "peer_port") ?: "");

	if (!has_path_trouble(end) && !is_connect_failure(end->record) &&
	    !is_verdict(end, LINK_DOWN))
		return NULL;
	return record_get(end->record, "peer_port") ? owner_key(end, service) : NULL;
}

static char *faulty_owner(const struct end *end)
{
	if (has_path_trouble(end) || is_connect_failure(end->record) ||
	    is_verdict(end, LINK_DOWN) || is_verdict(end, DEVICE_FAULT) ||
	    record_get(end->record, "failed_queue"))
		return NULL;
	return owner_key(end, record_get(end->record, "cause") ?: "");
}

static size_t leader_of(struct groups *groups, size_t index)
{
	struct grouping *of = groups->of;

	for (; of[index].leader != index; index = of[index].leader)
		of[index].leader = of[of[index].leader].leader;
	return index;
}

static void join(struct groups *groups, size_t a, size_t b, const char *shares)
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
	const char *seen[PEERS_THAT_BLAME_THE_PORT];
	unsigned int known, count = 0;
	size_t i;

	for (i = 0; i < length && count < wanted; i++) {
		seen[count] = peer_name(groups->failures[run[i].index]);
		for (known = 0; !equals(seen[known], seen[count]); known++)
			;
		count += known == count;
	}
	return count == wanted;
}

static bool follows(const struct groups *groups, const struct keyed *entry, double gap)
{
	return equals(entry[-1].key, entry->key) &&
	       time_on_timeline(groups->fleet, groups->failures[entry->index]) <=
		       time_on_timeline(groups->fleet, groups->failures[entry[-1].index]) + gap;
}

static void apply(struct groups *groups, const struct link_rule *rule)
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
			join(groups, all[i].index, all[i + member].index, rule->shares);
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
		if (peer && peer->failed)
			join(groups, i, index_of[peer - groups->fleet->ends], "connection");
	}
}

struct grouping *group_failures(const struct fleet *fleet, struct end **failures, size_t count)
{
	static const struct link_rule link_rules[] = {
		{ "port", dead_port, PATH_GAP_SECONDS },
		{ "cq", failed_cq, OWNER_GAP_SECONDS },
		{ "port", silent_port, SAME_LINK_GAP_SECONDS, PEERS_THAT_BLAME_THE_PORT },
		{ "peer", troubled_peer, PATH_GAP_SECONDS },
		{ "peer", reconnecting_owner, PATH_GAP_SECONDS },
		{ "owner", faulty_owner, OWNER_GAP_SECONDS },
	};
	struct groups groups = { fleet, failures, allocate(count, sizeof(*groups.of)), count };
	size_t i;

	for (i = 0; i < count; i++)
		groups.of[i].leader = i;
	for (i = 0; i < ARRAY_SIZE(link_rules); i++)
		apply(&groups, &link_rules[i]);
	join_both_ends(&groups);
	for (i = 0; i < count; i++)
		groups.of[i].leader = leader_of(&groups, i);
	return groups.of;
}
