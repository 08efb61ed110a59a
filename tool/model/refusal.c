// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/memory.h"
#include "model/refusal.h"
#include "model/refused_move.h"

#define SUFFIX "_refused"
#define REASON " reason "

static void set_details(struct record *record, char *pairs)
{
	static const enum key keys[] = { KEY_OWNER,	KEY_PID,	  KEY_UID,
					 KEY_PID_START, KEY_ERRNO,	  KEY_OBJECT,
					 KEY_SIZE,	KEY_UNIT,	  KEY_DEPTH,
					 KEY_LIMIT,	KEY_USED,	  KEY_LIMITED_BY,
					 KEY_REPEATS,	KEY_CGROUP_INODE, KEY_SUCCEEDED_LATER,
					 KEY_REFUSAL_ID };
	const char *name, *value;
	size_t i;

	while ((name = strsep(&pairs, " ")) && (value = strsep(&pairs, " "))) {
		for (i = 0; i < ARRAY_SIZE(keys); i++) {
			if (key_named(name)->id == keys[i] && !record_get(record, keys[i]))
				record_set(record, keys[i], value);
		}
	}
}

/* A process can be named "reason", so the words are looked for after the name. */
static char *cut_reason(char *details)
{
	char *pid = strstr(details, " uid "), *reason = pid ? strstr(pid, REASON) : NULL;

	if (!reason)
		return NULL;
	*reason = '\0';
	return reason + strlen(REASON);
}

static struct record *parse_refusal(char *line)
{
	const char *wall = strsep(&line, " "), *mono = strsep(&line, " ");
	const char *device = strsep(&line, " "), *call = strsep(&line, " ");
	const char *reason = line && ends_with(call, SUFFIX) ? cut_reason(line) : NULL;
	struct record *record;

	if (!reason || !strstr(line, " succeeded_later "))
		return NULL;
	record = allocate(1, sizeof(*record));
	record_set(record, KEY_DEVICE, device);
	record_set(record, KEY_STATUS, "refused");
	record_set(record, KEY_CAUSE, call);
	record_set(record, KEY_REASON, reason);
	record_set(record, KEY_OWNER_TYPE, "process");
	record_set(record, KEY_FAILED_AT, wall);
	record_set(record, KEY_FAILED_MONO, mono);
	record_set(record, KEY_CREATED_MONO, mono);
	set_details(record, line);
	record_set_headline(record, format_string("%s %.*s refused: %s pid %s: %s", device,
						  (int)(strlen(call) - strlen(SUFFIX)), call,
						  record_get(record, KEY_OWNER) ?: "unknown",
						  record_get(record, KEY_PID) ?: "?", reason));
	return record;
}

void refusals_parse(struct records *refusals, const char *events)
{
	AUTO_FREE char *lines = copy_string(events);
	char *line, *cursor = lines;
	struct record *record;

	mark_unprintable(lines, strlen(lines));
	while ((line = next_line(&cursor))) {
		record = parse_refusal(line);
		if (record)
			records_add(refusals, record);
	}
}

void describe_remedy(struct text *text, const struct record *record)
{
	const char *limit = record_get(record, KEY_LIMITED_BY);

	if (record_is(record, KEY_CAUSE, "modify_refused"))
		describe_gid_remedy(text, record);
	else if (equals(limit, "memlock"))
		text_add(text, "lift the limit where the process is started: ulimit -l unlimited, "
			       "LimitMEMLOCK=infinity for its service or its scheduler's, or "
			       "--ulimit memlock=-1 for a container");
	else if (starts_with(limit, "hca_") && record_number(record, KEY_CGROUP_INODE) > 0)
		text_add(text,
			 "raise %s in rdma.max of the cgroup that 'find /sys/fs/cgroup -inum %jd' "
			 "names",
			 limit, record_number(record, KEY_CGROUP_INODE));
	else if (starts_with(limit, "hca_"))
		text_add(text, "raise %s in rdma.max of the process's cgroup, or of one above it",
			 limit);
	else if (limit)
		text_add(text,
			 "ask for no more than the adapter's %s, which 'ibv_devinfo -v' shows",
			 limit);
}

bool refusal_stands(const struct record *refusal)
{
	return record_get(refusal, KEY_LIMITED_BY) && record_is(refusal, KEY_SUCCEEDED_LATER, "no");
}
