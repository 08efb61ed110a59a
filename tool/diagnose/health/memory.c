// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "diagnose/health/memory.h"

/* The load's id, and then lines of "/up DEV/PORT" or "DEV PORT KIND LAST_SEEN DETAIL". */
#define MEMORY_PATH RUN_DIRECTORY "/health"
#define UP_MARK "/up "

static char *read_load_id(void)
{
	return read_value(MODULE_SYSFS "/stats/load_id") ?: copy_string("-");
}

void add_reason(struct health *health, const struct health_reason *reason)
{
	struct health_reason *old;
	size_t i;

	for (i = 0; i < health->count; i++) {
		old = &health->reasons[i];
		if (old->kind != reason->kind || old->port.number != reason->port.number ||
		    !equals(old->port.device, reason->port.device))
			continue;
		if (!reason->is_over || reason->last_seen > old->last_seen)
			*old = *reason;
		return;
	}
	health->reasons = grow(health->reasons, health->count, sizeof(*health->reasons));
	health->reasons[health->count++] = *reason;
}

static void recall_reason(struct health *health, char *line)
{
	struct health_reason reason = { .port.device = intern(strsep(&line, " ")),
					.is_over = true };

	if (!line)
		return;
	reason.port.number = strtoul(line, &line, 10);
	reason.kind = strtoul(line, &line, 10);
	reason.last_seen = strtod(line, &line);
	reason.detail = intern(line + strspn(line, " "));
	if ((unsigned int)reason.kind < UNFITNESSES)
		add_reason(health, &reason);
}

void recall_health(struct health *health, struct map *ports_seen_up)
{
	AUTO_FREE char *load_id = read_load_id();
	AUTO_TEXT struct text text = {};
	char *line, *cursor;

	read_file(MEMORY_PATH, &text);
	cursor = text.data;
	if (!equals(next_line(&cursor), load_id))
		return;
	while ((line = next_line(&cursor))) {
		if (starts_with(line, UP_MARK))
			map_add(ports_seen_up, line + strlen(UP_MARK));
		else
			recall_reason(health, line);
	}
}

/* If it cannot be written, reasons still count while they last. */
void remember_health(const struct health *health, const struct map *ports_seen_up)
{
	AUTO_FREE char *load_id = read_load_id();
	const struct health_reason *reason;
	AUTO_TEXT struct text text = {};
	size_t i;

	text_add(&text, "%s\n", load_id);
	for (i = 0; i < ports_seen_up->count; i++)
		text_add(&text, UP_MARK "%s\n", ports_seen_up->entries[i]->key);
	for (i = 0; i < health->count; i++) {
		reason = &health->reasons[i];
		text_add(&text, "%s %u %u %.3f %s\n", reason->port.device, reason->port.number,
			 reason->kind, reason->last_seen, reason->detail);
	}
	if (!make_directory(RUN_DIRECTORY))
		replace_file(MEMORY_PATH, &text);
}
