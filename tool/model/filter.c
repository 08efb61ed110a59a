// SPDX-License-Identifier: GPL-2.0
#include <arpa/inet.h>
#include <fnmatch.h>
#include <math.h>

#include "base/clock.h"
#include "base/memory.h"
#include "model/facts.h"
#include "model/filter.h"
#include "model/observe.h"

bool filter_is_empty(const struct filter *filter)
{
	return !filter->device && !filter->owner && !filter->peer && !filter->cause &&
	       !filter->verdict && !filter->disk && !filter->mount && !filter->job &&
	       !filter->rank && !filter->pod && !filter->port && !filter->peer_port &&
	       !filter->qpn && !filter->pid && !filter->since && !filter->until &&
	       !filter->after_id;
}

bool filter_matches(const char *pattern, const char *value)
{
	return !pattern || equals(pattern, value) || (value && !fnmatch(pattern, value, 0));
}

/* An IPv4 address becomes its GID. */
static bool parse_gid(const char *text, struct in6_addr *gid)
{
	*gid = (struct in6_addr){ .s6_addr = { [10] = 0xff, [11] = 0xff } };
	return text && (inet_pton(AF_INET, text, &gid->s6_addr[12]) == 1 ||
			inet_pton(AF_INET6, text, gid) == 1);
}

static bool matches_address(const char *pattern, const char *value)
{
	struct in6_addr a, b;

	return filter_matches(pattern, value) ||
	       (parse_gid(pattern, &a) && parse_gid(value, &b) && !memcmp(&a, &b, sizeof(a)));
}

/* Whether the span between two times, as records write them, overlaps the filter's. */
static bool overlaps(const struct filter *filter, const char *first, const char *last)
{
	double start, end = INFINITY;

	return parse_wall_time(first, &start) && (!last || parse_wall_time(last, &end)) &&
	       end >= filter->since && (!filter->until || start <= filter->until);
}

/* A folded failure lasts until its last repeat, and a stall until its end. */
static bool is_in_time(const struct filter *filter, const struct observation *qp)
{
	const struct record *record = qp->record;
	const char *stall_end = record_get(record, KEY_STALL_ENDED_AT)	     ?:
					record_get(record, KEY_LAST_SEEN_AT) ?:
									       qp->wall_time;

	return (!filter->since && !filter->until) ||
	       overlaps(filter, record_get(record, KEY_LAST_HEALTHY_AT) ?: qp->wall_time,
			record_get(record, KEY_LAST_REPEAT_AT) ?: qp->wall_time) ||
	       (is_stall(qp) && overlaps(filter, record_get(record, KEY_STALLED_AT),
					 qp->stall == STALLED ? NULL : stall_end));
}

static bool is_wanted_number(uint64_t wanted, int64_t number)
{
	return !wanted || (int64_t)wanted == number;
}

static bool matches_owner(const struct filter *filter, const struct observation *qp)
{
	return filter_matches(filter->owner, qp->owner) && is_wanted_number(filter->pid, qp->pid) &&
	       filter_matches(filter->job, qp->job) && filter_matches(filter->rank, qp->rank) &&
	       (!filter->pod || filter_matches(filter->pod, pod_of(qp->record)) ||
		filter_matches(filter->pod, record_get(qp->record, KEY_POD_NAME)));
}

static bool matches_path(const struct filter *filter, const struct observation *qp)
{
	return filter_matches(filter->device, qp->device) &&
	       is_wanted_number(filter->port, qp->port < 0 ? 1 : qp->port) &&
	       is_wanted_number(filter->qpn, qp->local.qpn) &&
	       is_wanted_number(filter->peer_port, qp->peer.service_port) &&
	       (matches_address(filter->peer, qp->peer.address) ||
		matches_address(filter->peer, qp->peer.gid));
}

bool filter_accepts_qp(const struct filter *filter, const struct observation *qp)
{
	return matches_owner(filter, qp) && matches_path(filter, qp) &&
	       filter_matches(filter->cause, qp->cause.name) &&
	       (!filter->after_id || qp->id > filter->after_id) && is_in_time(filter, qp);
}

static bool lists(const char *pattern, const struct record *record, enum key key)
{
	AUTO_FREE char *copy = copy_string(record_get(record, key) ?: "");
	char *next, *item;

	for (item = copy; *item; item = next) {
		next = strstr(item, ", ") ?: strchr(item, '\0');
		if (*next) {
			*next = '\0';
			next += 2;
		}
		if (filter_matches(pattern, item))
			return true;
	}
	return false;
}

static bool matches_storage(const struct filter *filter, const struct record *record)
{
	return (!filter->disk || lists(filter->disk, record, KEY_DISKS) ||
		lists(filter->disk, record, KEY_NVME_CONTROLLER)) &&
	       (!filter->mount || lists(filter->mount, record, KEY_MOUNTS) ||
		lists(filter->mount, record, KEY_NFS_MOUNT) ||
		lists(filter->mount, record, KEY_LUSTRE_MOUNT));
}

void filter_by_storage(const struct filter *filter, struct observations *qps)
{
	size_t i, kept = 0;

	for (i = 0; i < qps->count; i++) {
		if (matches_storage(filter, qps->items[i].record))
			qps->items[kept++] = qps->items[i];
		else
			observation_free(&qps->items[i]);
	}
	qps->count = kept;
}

bool filter_accepts(const struct filter *filter, const struct record *record)
{
	struct observation qp;

	if (filter_is_empty(filter))
		return true;
	qp = observe_record((struct record *)record, NULL);
	return filter_accepts_qp(filter, &qp) && matches_storage(filter, record);
}

static const char *cause_problem(const char *pattern)
{
	AUTO_TEXT struct text names = {};
	const char *const *name;

	/* A status that has no name is given as its number. */
	if (!pattern || !fnmatch("wc_[0-9][0-9]*", pattern, 0))
		return NULL;
	for (name = cause_names; *name; name++) {
		if (filter_matches(pattern, *name))
			return NULL;
		text_join(&names, ", ", "%s", *name);
	}
	return intern_format("no cause is named '%s'; the causes are %s", pattern, names.data);
}

const char *filter_problem(const struct filter *filter)
{
	struct in6_addr gid;

	if (filter->until && filter->since > filter->until)
		return "'since' is later than 'until', so nothing can match";
	if (filter->peer && !strpbrk(filter->peer, "*?[") && !parse_gid(filter->peer, &gid))
		return intern_format("the peer '%s' is no IP address, GID or pattern; records hold "
				     "no host names",
				     filter->peer);
	return cause_problem(filter->cause);
}

const char *filter_device_problem(const struct filter *filter, const struct map *devices)
{
	AUTO_TEXT struct text names = {};
	size_t i;

	for (i = 0; filter->device && i < devices->count; i++) {
		if (filter_matches(filter->device, devices->entries[i]->key))
			return NULL;
		text_join(&names, ", ", "%s", devices->entries[i]->key);
	}
	if (!filter->device)
		return NULL;
	return intern_format("no device is named '%s'; %s%s", filter->device,
			     devices->count ? "the devices are " : "there is none",
			     text_of(&names));
}

void filter_apply(const struct filter *filter, struct records *records)
{
	size_t i, kept = 0;

	for (i = 0; i < records->count; i++) {
		if (filter_accepts(filter, records->items[i]))
			records->items[kept++] = records->items[i];
		else
			record_free(records->items[i]);
	}
	records->count = kept;
}
