// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "base/clock.h"
#include "base/memory.h"
#include "model/outage.h"
#include "report/outage.h"

/* Times are on the fleet's timeline. */
struct outage {
	double start;
	double end; /* or as far as anything is known */
	bool is_ongoing;
	bool never_recovered;
};

static const char *controller_of(const struct record *record)
{
	return record_get(record, KEY_NVME_CONTROLLER) ?: record_get(record, KEY_SCSI_HOST);
}

/* From a time on @end's own clock. */
static double on_timeline(const struct fleet *fleet, const struct end *end, double time)
{
	return time_on_timeline(fleet, end) + time - end->qp.when.latest;
}

/* Each of these gives a time on its own clock. */
static double last_seen(const struct observation *qp)
{
	return isfinite(qp->seen) ? qp->seen : qp->when.latest;
}

static double end_of_failure(struct outage *outage, const struct observation *qp)
{
	double recovered = record_seconds(qp->record, KEY_RECOVERED_MONO);

	if (recovered >= 0)
		return recovered;
	outage->never_recovered = true;
	/* When it went is unknown, so only its last failure bounds the outage. */
	if (record_get(qp->record, KEY_ABANDONED_AT))
		return qp->when.latest;
	outage->is_ongoing = true;
	return last_seen(qp);
}

static double end_of_stall(struct outage *outage, const struct observation *qp)
{
	double ended = record_seconds(qp->record, KEY_STALL_ENDED_MONO);

	outage->is_ongoing |= qp->stall == STALLED;
	outage->never_recovered |= ended < 0 || (qp->status != QP_LIVE && ended >= qp->when.latest);
	return ended >= 0 ? ended : last_seen(qp);
}

static void add_member(struct outage *outage, const struct fleet *fleet, const struct end *member)
{
	const struct observation *qp = &member->qp;
	double start, end;

	outage->is_ongoing |= is_frozen(qp);
	if (is_stall(qp)) {
		start = record_seconds(qp->record, KEY_STALLED_MONO);
		end = end_of_stall(outage, qp);
	} else if (is_failure(qp) && unit_of(qp->record) && had_worked(qp->record)) {
		start = outage_start(qp);
		end = end_of_failure(outage, qp);
	} else {
		return;
	}
	outage->start = fmin(outage->start, on_timeline(fleet, member, start));
	outage->end = fmax(outage->end, on_timeline(fleet, member, end));
}

/* A path that worked when it was looked at may have been out, and back, by then. */
static bool was_out(const struct fleet *fleet, const struct end *member, const char *path)
{
	double ours = record_seconds(member->qp.record, KEY_RECOVERED_MONO), theirs;
	const struct end *end;

	for (end = fleet->ends; end < fleet->ends + fleet->end_count; end++) {
		if (end->host != member->host || !is_failure(&end->qp) ||
		    !equals(controller_of(end->qp.record), path))
			continue;
		theirs = record_seconds(end->qp.record, KEY_RECOVERED_MONO);
		if ((theirs < 0 || theirs > outage_start(&member->qp)) &&
		    (ours < 0 || outage_start(&end->qp) < ours) && had_worked(end->qp.record) &&
		    !record_get(end->qp.record, KEY_ABANDONED_AT))
			return true;
	}
	return false;
}

static int64_t count_paths_left(const struct fleet *fleet, const struct end *member)
{
	AUTO_FREE char *paths = copy_string(record_get(member->qp.record, KEY_OTHER_PATHS));
	char *path, *rest = paths;
	int64_t count = 0;

	while ((path = strsep(&rest, ", ")))
		count += *path && !equals(path, "none") && !was_out(fleet, member, path);
	return count;
}

/* Of the disk that fared worst. */
static void put_paths_left(json *object, const struct fleet *fleet, const struct incident *incident)
{
	AUTO_MAP struct map counted = {};
	const struct end *member;
	int64_t left, least = -1;
	size_t i;

	for (i = 0; i < incident->count && least; i++) {
		member = incident->members[i];
		if (!record_get(member->qp.record, KEY_OTHER_PATHS) ||
		    !unit_of(member->qp.record) || map_find(&counted, unit_of(member->qp.record)))
			continue;
		map_add(&counted, unit_of(member->qp.record));
		left = count_paths_left(fleet, member);
		least = least < 0 || left < least ? left : least;
	}
	put_known_number(object, "paths_left", least);
}

void put_outage(json *object, const struct fleet *fleet, const struct incident *incident)
{
	struct outage outage = { INFINITY, -INFINITY };
	AUTO_FREE char *since = NULL, *recovered = NULL;
	size_t i;

	for (i = 0; i < incident->count; i++)
		add_member(&outage, fleet, incident->members[i]);
	put_bool(object, "ongoing", outage.is_ongoing);
	if (outage.end < outage.start)
		return;
	since = format_wall_time(outage.start);
	recovered = outage.never_recovered ? NULL : format_wall_time(outage.end);
	put_string(object, "since", since);
	put_seconds(object, "outage_seconds", outage.end - outage.start);
	put_string(object, "recovered_at", recovered);
	put_paths_left(object, fleet, incident);
}
