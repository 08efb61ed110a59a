// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/memory.h"
#include "diagnose/error_groups.h"

#define MAX_SIGHTINGS 32

static struct problem *problem_for(struct findings *findings, const struct finding *finding)
{
	size_t i;

	for (i = 0; i < findings->count; i++) {
		if (findings->problems[i].info == finding->info)
			return &findings->problems[i];
	}
	findings->problems = grow(findings->problems, i, sizeof(*findings->problems));
	findings->problems[i].info = finding->info;
	findings->problems[i].caveats = json_object_new_array();
	return &findings->problems[findings->count++];
}

static bool is_same_origin(const struct origin *a, const struct origin *b)
{
	return equals(a->printer, b->printer) && equals(a->host, b->host) &&
	       equals(a->device, b->device) && equals(a->vendor_code, b->vendor_code) &&
	       equals(a->detail, b->detail);
}

static struct sighting *sighting_for(struct problem *problem, const struct finding *finding)
{
	size_t i;

	for (i = 0; i < problem->sighting_count; i++) {
		if (is_same_origin(&problem->sightings[i].origin, &finding->origin))
			return &problem->sightings[i];
	}
	if (i == MAX_SIGHTINGS)
		return NULL;
	problem->sightings = grow(problem->sightings, i, sizeof(*problem->sightings));
	problem->sightings[i].origin = finding->origin;
	problem->sightings[i].line = finding->line;
	return &problem->sightings[problem->sighting_count++];
}

static void note_qp(struct sighting *sighting, uint32_t qpn)
{
	unsigned int i;

	for (i = 0; i < sighting->qpn_count; i++) {
		if (sighting->qpns[i] == qpn)
			return;
	}
	if (i < MAX_NAMED_QPS)
		sighting->qpns[sighting->qpn_count++] = qpn;
	else
		sighting->has_more = true;
}

static void note_peer(struct sighting *sighting, const char peer[NAME_SIZE])
{
	unsigned int i;

	for (i = 0; i < sighting->peer_count; i++) {
		if (equals(sighting->peers[i], peer))
			return;
	}
	if (i < MAX_NAMED_PEERS)
		memcpy(sighting->peers[sighting->peer_count++], peer, NAME_SIZE);
	else
		sighting->has_more = true;
}

void findings_add(struct findings *findings, const struct finding *finding)
{
	struct problem *problem = problem_for(findings, finding);
	struct sighting *sighting = sighting_for(problem, finding);

	if (!problem->code_kind) {
		problem->code_kind = finding->code_kind;
		problem->code = finding->code;
	}
	if (finding->caveat)
		add_unique(problem->caveats, finding->caveat);
	problem->count += !finding->repeats_last;
	if (!sighting) {
		problem->unlisted += !finding->repeats_last;
		return;
	}
	sighting->count += !finding->repeats_last;
	if (finding->qpn >= 0)
		note_qp(sighting, finding->qpn);
	if (*finding->peer)
		note_peer(sighting, finding->peer);
}

void findings_free(struct findings *findings)
{
	for (; findings->count; findings->count--) {
		free(findings->problems[findings->count - 1].sightings);
		json_object_put(findings->problems[findings->count - 1].caveats);
	}
	free(findings->problems);
}
