// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "codes/share.h"
#include "collect/holders.h"
#include "collect/manifest.h"
#include "collect/rotation.h"

#define DAY 86400
/* Among its holder's dumps, one with only failed attempts to connect counts as this much older. */
#define RECONNECTS_AGE (7 * DAY)
#define MAX_AGE (20 * 365 * DAY)
#define KIB 1024
#define STAT_BLOCK 512

enum measure {
	BY_COUNT,
	BY_SIZE
};

struct stored_dump {
	char *path;
	uint64_t bytes;
	uint64_t freed; /* on the disk, by deleting it */
	double age;
	struct map holders; /* and how many records each has in it */
	size_t records;
	bool only_reconnects;
	bool is_newest;
	bool doomed;
};

struct shelf {
	struct stored_dump *dumps;
	size_t count;
	struct dump_limits used; /* by those that are not doomed */
};

static void shelf_free(struct shelf *shelf)
{
	while (shelf->count--) {
		free(shelf->dumps[shelf->count].path);
		map_free(&shelf->dumps[shelf->count].holders);
	}
	free(shelf->dumps);
}

/* By its name too, since a copy or a restored backup has a new time. */
static double age_of(const char *path, const struct stat *status)
{
	time_t made = status->st_mtime;
	struct tm named = {};

	if (strptime(last_component(path), "qperr-%Y%m%dT%H%M%SZ", &named) && timegm(&named) < made)
		made = timegm(&named);
	return fmin(fmax(wall_now() - (double)made, 0), MAX_AGE);
}

static struct stored_dump *shelve(struct shelf *shelf, const char *path, uint64_t bytes)
{
	shelf->dumps = grow(shelf->dumps, shelf->count, sizeof(*shelf->dumps));
	shelf->dumps[shelf->count] = (struct stored_dump){ copy_string(path), bytes };
	shelf->used.count++;
	shelf->used.bytes += bytes;
	return &shelf->dumps[shelf->count++];
}

static void list_dumps(struct shelf *shelf, const char *directory, const char *newest)
{
	struct stored_dump *stored;
	AUTO_GLOB glob_t files;
	struct stat status;
	size_t i;

	find_paths(&files, "%s/" DUMP_NAMES, directory);
	for (i = 0; i < files.gl_pathc; i++) {
		if (lstat(files.gl_pathv[i], &status) || !S_ISREG(status.st_mode))
			continue;
		stored = shelve(shelf, files.gl_pathv[i], status.st_size);
		stored->freed = status.st_nlink > 1 ? 0 : (uint64_t)status.st_blocks * STAT_BLOCK;
		stored->age = age_of(stored->path, &status);
		stored->is_newest = equals(last_component(stored->path), newest);
	}
}

static void take_holders(struct stored_dump *stored, const struct dump *dump)
{
	struct contents contents = {};
	size_t i;

	contents_read(&contents, dump);
	stored->holders = contents.holders;
	if (!stored->holders.count)
		count_for(&stored->holders, "unknown", 1);
	for (i = 0; i < stored->holders.count; i++)
		stored->records += count_of(stored->holders.entries[i]);
	stored->only_reconnects = contents.dump_class == DUMP_OF_CONNECT_FAILURES;
}

static void read_holders(struct shelf *shelf)
{
	static const char *const wanted[] = { "manifest", "failures", NULL };
	size_t i;

	for (i = 0; i < shelf->count; i++) {
		AUTO_DUMP struct dump dump = {};

		if (shelf->dumps[i].records)
			continue;
		dump_unpack(shelf->dumps[i].path, wanted, &dump);
		take_holders(&shelf->dumps[i], &dump);
	}
}

/* Each holder in a dump holds that dump, or as much of its size as of its records. */
static void count_holdings(const struct shelf *shelf, enum measure measure, struct map *holdings)
{
	const struct stored_dump *dump;
	const struct map_entry *holder;
	size_t i, each;

	for (i = 0; i < shelf->count; i++) {
		dump = &shelf->dumps[i];
		for (each = 0; !dump->doomed && each < dump->holders.count; each++) {
			holder = dump->holders.entries[each];
			count_for(holdings, holder->key,
				  measure == BY_COUNT ?
					  1 :
					  1 + dump->bytes / KIB * count_of(holder) / dump->records);
		}
	}
}

/* A dump that several share is as safe as that of the one who holds least. */
static const struct map_entry *keeper_of(const struct stored_dump *dump, const struct map *holdings)
{
	const struct map_entry *holder, *keeper = NULL;
	size_t i;

	for (i = 0; i < dump->holders.count; i++) {
		holder = map_find(holdings, dump->holders.entries[i]->key);
		if (!keeper || count_of(holder) < count_of(keeper))
			keeper = holder;
	}
	return keeper;
}

static double uselessness(const struct stored_dump *dump)
{
	return dump->age + (dump->only_reconnects && dump->holders.count == 1 ? RECONNECTS_AGE : 0);
}

/* NULL if nobody should give way: one huge dump does not push out those who hold less. */
static struct stored_dump *next_to_go(struct shelf *shelf, enum measure measure)
{
	struct stored_dump *dump, *chosen = NULL, *end = shelf->dumps + shelf->count;
	const struct map_entry *keeper, *heaviest = NULL;
	AUTO_MAP struct map holdings = {};
	uint64_t weight, greatest = 0;

	count_holdings(shelf, measure, &holdings);
	for (dump = shelf->dumps; dump < end; dump++) {
		if (dump->doomed || (dump->is_newest && measure == BY_COUNT))
			continue;
		keeper = keeper_of(dump, &holdings);
		weight = qperr_share_weight(count_of(keeper), (unsigned int)dump->age);
		if (weight > greatest) {
			greatest = weight;
			heaviest = keeper;
		}
	}
	for (dump = shelf->dumps; dump < end; dump++) {
		if (!dump->doomed && !dump->is_newest && keeper_of(dump, &holdings) == heaviest &&
		    (!chosen || uselessness(dump) > uselessness(chosen)))
			chosen = dump;
	}
	return chosen;
}

static uint64_t doom(struct shelf *shelf, struct stored_dump *dump)
{
	dump->doomed = true;
	shelf->used.count--;
	shelf->used.bytes -= dump->bytes;
	return dump->freed;
}

/* Returns the bytes that it would free. */
static uint64_t doom_surplus(struct shelf *shelf, struct dump_limits limits)
{
	struct stored_dump *dump;
	uint64_t freed = 0;

	while (shelf->used.count > limits.count && (dump = next_to_go(shelf, BY_COUNT)))
		freed += doom(shelf, dump);
	while (shelf->used.bytes > limits.bytes && (dump = next_to_go(shelf, BY_SIZE)))
		freed += doom(shelf, dump);
	return freed;
}

static size_t delete_doomed(const struct shelf *shelf)
{
	size_t i, deleted = 0;

	for (i = 0; i < shelf->count; i++)
		deleted += shelf->dumps[i].doomed && !unlink(shelf->dumps[i].path);
	return deleted;
}

size_t delete_surplus(const char *directory, const char *newest, struct dump_limits limits)
{
	__attribute__((cleanup(shelf_free))) struct shelf shelf = {};

	list_dumps(&shelf, directory, newest);
	if (shelf.used.count <= limits.count && shelf.used.bytes <= limits.bytes)
		return 0;
	read_holders(&shelf);
	doom_surplus(&shelf, limits);
	return delete_doomed(&shelf);
}

/* It replaces the dump of its name, if there is one. */
static void shelve_coming(struct shelf *shelf, const struct dump *dump, uint64_t bytes)
{
	struct stored_dump *coming = NULL;
	size_t i;

	for (i = 0; i < shelf->count; i++) {
		if (shelf->dumps[i].is_newest)
			coming = &shelf->dumps[i];
	}
	if (!coming)
		coming = shelve(shelf, "", 0);
	shelf->used.bytes += bytes - coming->bytes;
	coming->bytes = bytes;
	coming->is_newest = true;
	take_holders(coming, dump);
}

bool make_room(const char *directory, const char *name, const struct dump *dump, uint64_t bytes,
	       struct dump_limits limits)
{
	__attribute__((cleanup(shelf_free))) struct shelf shelf = {};
	uint64_t freed, needed, available, ours = 0;
	struct stored_dump *next;
	struct statvfs disk;
	bool filled_by_us;
	size_t i;

	if (statvfs(directory, &disk) || !disk.f_frsize)
		return false;
	needed = (bytes + disk.f_frsize - 1) / disk.f_frsize * disk.f_frsize;
	available = (uint64_t)disk.f_bavail * disk.f_frsize;
	/* If it seems to fit, the disk lacks inodes or quota, or does not say what it lacks. */
	needed -= available < needed ? available : 0;
	list_dumps(&shelf, directory, name);
	for (i = 0; i < shelf.count; i++)
		ours += shelf.dumps[i].freed;
	filled_by_us = 2 * ours >= (uint64_t)(disk.f_blocks - disk.f_bfree) * disk.f_frsize;
	shelve_coming(&shelf, dump, bytes);
	read_holders(&shelf);
	freed = doom_surplus(&shelf, limits);
	while (freed < needed && (next = next_to_go(&shelf, BY_SIZE))) {
		/* Whatever else fills the disk would eat today's dumps, one after the other. */
		if (!filled_by_us && next->age < DAY)
			break;
		freed += doom(&shelf, next);
	}
	return freed >= needed && delete_doomed(&shelf);
}
