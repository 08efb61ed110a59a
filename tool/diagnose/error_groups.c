// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/memory.h"
#include "diagnose/error_groups.h"

#define MAX_SOURCES 32

static struct error_group *group_for(struct error_groups *groups, const struct error_info *info)
{
	size_t i;

	for (i = 0; i < groups->count; i++) {
		if (groups->items[i].info == info)
			return &groups->items[i];
	}
	groups->items = grow(groups->items, i, sizeof(*groups->items));
	groups->items[i].info = info;
	return &groups->items[groups->count++];
}

static bool is_from(const struct error_source *source, const struct observation *observation)
{
	return equals(source->host, observation->host ?: "") &&
	       equals(source->reporter, observation->reporter) &&
	       equals(source->device, observation->device ?: "") &&
	       equals(source->vendor_code, observation->line->vendor_code ?: "") &&
	       equals(source->detail, observation->line->detail ?: "");
}

/* NULL if it is new, and the group has no room for it. */
static struct error_source *source_for(struct error_group *group,
				       const struct observation *observation)
{
	size_t i;

	for (i = 0; i < group->source_count; i++) {
		if (is_from(&group->sources[i], observation))
			return &group->sources[i];
	}
	if (i == MAX_SOURCES)
		return NULL;
	group->sources = grow(group->sources, i, sizeof(*group->sources));
	group->sources[i] = (struct error_source){
		.reporter = copy_string(observation->reporter),
		.host = copy_string(observation->host ?: ""),
		.device = copy_string(observation->device ?: ""),
		.vendor_code = copy_string(observation->line->vendor_code ?: ""),
		.detail = copy_string(observation->line->detail ?: ""),
		.first_line = observation->line->number,
	};
	return &group->sources[group->source_count++];
}

static void note_qp(struct error_source *source, uint32_t qpn)
{
	unsigned int i;

	for (i = 0; i < source->qpn_count; i++) {
		if (source->qpns[i] == qpn)
			return;
	}
	if (i < MAX_NAMED_QPS)
		source->qpns[source->qpn_count++] = qpn;
	else
		source->has_more = true;
}

static void note_peer(struct error_source *source, const char *peer)
{
	unsigned int i;

	for (i = 0; i < source->peer_count; i++) {
		if (equals(source->peers[i], peer))
			return;
	}
	if (i < MAX_NAMED_PEERS)
		source->peers[source->peer_count++] = copy_string(peer);
	else
		source->has_more = true;
}

static void note_caveat(struct error_group *group, const char *caveat)
{
	size_t i;

	for (i = 0; i < group->caveat_count; i++) {
		if (equals(group->caveats[i], caveat))
			return;
	}
	group->caveats = grow(group->caveats, i, sizeof(*group->caveats));
	group->caveats[group->caveat_count++] = caveat;
}

void error_groups_add(void *groups, const struct observation *observation)
{
	const struct log_line *line = observation->line;
	struct error_source *source;
	struct error_group *group;

	if (line->kind != LINE_ERROR)
		return;
	group = group_for(groups, observation->error);
	source = source_for(group, observation);
	if (!group->code_kind) {
		group->code_kind = line->code_kind;
		group->code = line->code;
	}
	if (line->caveat)
		note_caveat(group, line->caveat);
	group->count += !line->repeats_last;
	if (!source) {
		group->unlisted += !line->repeats_last;
		return;
	}
	source->count += !line->repeats_last;
	if (observation->local.qpn >= 0)
		note_qp(source, observation->local.qpn);
	if (observation->peer.address)
		note_peer(source, observation->peer.address);
}

static void free_source(struct error_source *source)
{
	free(source->reporter);
	free(source->host);
	free(source->device);
	free(source->vendor_code);
	free(source->detail);
	while (source->peer_count)
		free(source->peers[--source->peer_count]);
}

void error_groups_free(struct error_groups *groups)
{
	struct error_group *group;

	while (groups->count) {
		group = &groups->items[--groups->count];
		while (group->source_count)
			free_source(&group->sources[--group->source_count]);
		free(group->sources);
		free(group->caveats);
	}
	free(groups->items);
	groups->items = NULL;
}
