// SPDX-License-Identifier: GPL-2.0
/* Finds the host behind each name, file and address. */
#include <ctype.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "diagnose/blame/inquiry.h"

static struct party *party_at(const struct inquiry *inquiry, size_t index)
{
	return inquiry->parties.entries[index]->value;
}

static struct party *real_party(struct party *party)
{
	while (party && party->same_as)
		party = party->same_as;
	return party;
}

/* The map's value becomes @ambiguous once two differ. */
static void claim(struct map *map, const char *key, void *value, void *ambiguous)
{
	struct map_entry *entry = map_add(map, key);

	entry->value = !entry->value || entry->value == value ? value : ambiguous;
}

/* Programs print "node7" where the kernel has "node7.example.org". */
static void join_short_names(struct inquiry *inquiry)
{
	AUTO_MAP struct map by_label = {};
	struct party *bare, *full;
	const char *key;
	size_t i;

	for (i = 0; i < inquiry->parties.count; i++) {
		key = inquiry->parties.entries[i]->key;
		if (isalpha((unsigned char)*key) && strchr(key, '.')) {
			AUTO_FREE char *label = copy_bytes(key, strcspn(key, "."));

			claim(&by_label, label, party_at(inquiry, i), &by_label);
		}
	}
	for (i = 0; i < by_label.count; i++) {
		bare = map_get(&inquiry->parties, by_label.entries[i]->key);
		full = by_label.entries[i]->value;
		if (bare && (void *)full != &by_label)
			full->same_as = bare;
	}
}

/* The file's name up to its first dot, or else that of the folder which is @levels above it. */
static char *part_of_path(const char *path, int levels)
{
	const char *start = last_component(path);

	for (; levels && start > path; levels--) {
		for (start--; start > path && start[-1] != '/';)
			start--;
	}
	return copy_bytes(start, levels ? 0 : strcspn(start, "./"));
}

/* A file is the host that it is named after. Failing that, it gets the shortest name of its own. */
static void name_files(struct inquiry *inquiry)
{
	AUTO_MAP struct map users = {};
	struct party *file, *host;
	int pass, levels;
	size_t i;

	for (pass = 0; pass < 3; pass++) {
		for (i = 0; i < inquiry->parties.count; i++) {
			file = party_at(inquiry, i);
			for (levels = 0; file->file && !file->same_as && levels < 3; levels++) {
				AUTO_FREE char *part = part_of_path(file->file, levels);

				host = map_get(&inquiry->parties, part);
				if (pass == 0)
					claim(&users, part, file, &users);
				else if (pass == 1 && host)
					file->same_as = host;
				else if (pass == 2 && *part && file->name == file->file &&
					 map_get(&users, part) == file)
					file->name = intern(part);
			}
		}
	}
}

/* A log with no host's name is the host that has its address. */
static void join_files_by_address(struct inquiry *inquiry)
{
	AUTO_MAP struct map hosts = {};
	struct party *party, *host;
	const struct actor *place;
	size_t i;

	for (i = 0; i < inquiry->places.count; i++) {
		place = inquiry->places.entries[i]->value;
		if (!real_party(place->party)->file)
			claim(&hosts, place->address, real_party(place->party), &hosts);
	}
	for (i = 0; i < inquiry->places.count; i++) {
		place = inquiry->places.entries[i]->value;
		party = real_party(place->party);
		host = map_get(&hosts, place->address);
		if (party->file && host && (void *)host != &hosts)
			party->same_as = host;
	}
}

/* An address that two hosts claim, as a container's bridge does, names neither. */
static void index_places(struct inquiry *inquiry, struct map *owners)
{
	struct actor *place, *known;
	struct map_entry *entry;
	size_t i;

	for (i = 0; i < inquiry->places.count; i++) {
		place = inquiry->places.entries[i]->value;
		place->party = real_party(place->party);
		place->party->has_address = true;
		entry = map_add(owners, place->address);
		known = entry->value;
		if (known && known->party != place->party)
			known->party = NULL;
		else if (!known || !known->device)
			entry->value = place;
	}
}

/* A line with a peer's two addresses shows that they are one host's. */
static void index_aliases(const struct inquiry *inquiry, const struct map *owners,
			  struct map *aliases)
{
	const struct actor *whom;
	size_t i;

	for (i = 0; i < inquiry->count; i++) {
		whom = &inquiry->signs[i].whom;
		if (!whom->address || !whom->gid || whom->address == whom->gid)
			continue;
		if (map_get(owners, whom->gid))
			claim(aliases, whom->address, (void *)whom->gid, aliases);
		else
			claim(aliases, whom->gid, (void *)whom->address, aliases);
	}
}

static void find_target(struct inquiry *inquiry, struct actor *whom, const struct map *owners,
			const struct map *aliases)
{
	const char *names[] = { whom->gid, whom->lid, whom->address };
	const char *name = whom->address ?: whom->gid ?: whom->lid;
	const char *alias = name ? map_get(aliases, name) : NULL;
	const struct actor *place;
	size_t i;

	for (i = 0; !whom->party && i < ARRAY_SIZE(names); i++) {
		place = names[i] ? map_get(owners, names[i]) : NULL;
		if (place && place->party) {
			whom->party = place->party;
			whom->device = whom->device ?: place->device;
			whom->port = place->port;
		}
	}
	if (whom->party || !name)
		return;
	name = alias && (const void *)alias != aliases ? alias : name;
	place = map_get(owners, name);
	whom->party = place ? place->party : NULL;
	whom->party = whom->party ?: party_named(inquiry, name);
	whom->party->is_address = !whom->party->is_heard;
}

static void complete_process(const struct inquiry *inquiry, struct actor *actor)
{
	AUTO_FREE char *key = format_string("%p %jd", (void *)actor->party, actor->pid);
	const struct actor *process = map_get(&inquiry->processes, key);

	if (process) {
		actor->job = actor->job ?: process->job;
		actor->rank = actor->rank ?: process->rank;
	}
}

static int by_name(const void *left, const void *right)
{
	const struct party *a = *(struct party *const *)left, *b = *(struct party *const *)right;

	return strcmp(a->name, b->name) ?: strcmp(a->file ?: "", b->file ?: "");
}

static void number_parties(struct inquiry *inquiry)
{
	AUTO_FREE struct party **all = allocate(inquiry->parties.count, sizeof(void *));
	size_t i;

	for (i = 0; i < inquiry->parties.count; i++)
		all[i] = party_at(inquiry, i);
	sort(all, inquiry->parties.count, sizeof(void *), by_name);
	for (i = 0; i < inquiry->parties.count; i++)
		all[i]->index = i;
}

void resolve_names(struct inquiry *inquiry)
{
	AUTO_MAP struct map owners = {}, aliases = {};
	struct party *party;
	struct sign *sign;
	size_t i;

	map_free(&inquiry->repeats);
	join_short_names(inquiry);
	name_files(inquiry);
	join_files_by_address(inquiry);
	for (i = 0; i < inquiry->parties.count; i++) {
		party = party_at(inquiry, i);
		real_party(party)->is_heard |= party->is_heard;
		if (party->clock_correction)
			real_party(party)->clock_correction = party->clock_correction;
	}
	index_places(inquiry, &owners);
	index_aliases(inquiry, &owners, &aliases);
	for (sign = inquiry->signs; sign < inquiry->signs + inquiry->count; sign++) {
		complete_process(inquiry, &sign->who);
		sign->who.party = real_party(sign->who.party);
		if (is_complaint(sign))
			find_target(inquiry, &sign->whom, &owners, &aliases);
		sign->whom.party = real_party(sign->whom.party);
		if (sign->from_log) {
			sign->earliest += sign->who.party->clock_correction;
			sign->latest += sign->who.party->clock_correction;
		}
	}
	number_parties(inquiry);
}
