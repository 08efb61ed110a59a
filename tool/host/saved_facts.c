// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/paths.h"
#include "host/saved_facts.h"

/* Lines of "ID KEY VALUE", in a file for each load of the module. */
#define PREFIX RUN_DIRECTORY "/facts-"
#define MAX_SIZE (32 << 20)
#define WORTH_PRUNING (1 << 20)

static const enum key saved_keys[] = {
	KEY_NVME_CONTROLLER, KEY_NVME_SUBSYSTEM, KEY_NFS_MOUNT,	   KEY_LUSTRE_MOUNT,
	KEY_DISKS,	     KEY_MOUNTS,	 KEY_OTHER_PATHS,  KEY_POD_NAME,
	KEY_NEIGHBOUR,	     KEY_RECOVERED_AT,	 KEY_ABANDONED_AT, KEY_RECOVERED_MONO,
};

struct facts {
	struct text text;
	struct map values; /* by "ID KEY"; they point into @text */
};

static void facts_free(struct facts *facts)
{
	text_free(&facts->text);
	map_free(&facts->values);
}

#define AUTO_FACTS __attribute__((cleanup(facts_free)))

static void read_facts(struct facts *facts, const char *load_id)
{
	char *line, *value, *cursor;
	struct map_entry *entry;

	if (read_file(intern_format(PREFIX "%s", load_id), &facts->text))
		return;
	mark_unprintable(facts->text.data, facts->text.length);
	/* Another writer may be halfway through the last line. */
	for (cursor = facts->text.data;
	     cursor && strchr(cursor, '\n') && (line = next_line(&cursor));) {
		value = strchr(line, ' ');
		value = value ? strchr(value + 1, ' ') : NULL;
		if (!value)
			continue;
		*value = '\0';
		entry = map_add(&facts->values, line);
		entry->value = entry->value ?: value + 1;
	}
}

static const char *saved_value(const struct facts *facts, const struct record *record, enum key key)
{
	AUTO_FREE char *name = format_string("%s %s", record_get(record, KEY_ID), key_name(key));

	return map_get(&facts->values, name);
}

/* Those of the @records that have values and are in the file, or else are not. */
static void list_facts(struct text *lines, const struct facts *facts, const struct records *records,
		       bool saved)
{
	const struct record *record;
	const enum key *key;
	size_t i;

	for (i = 0; i < records->count; i++) {
		record = records->items[i];
		for (key = saved_keys; key < saved_keys + ARRAY_SIZE(saved_keys); key++) {
			if (record_get(record, KEY_ID) && record_get(record, *key) &&
			    saved == !!saved_value(facts, record, *key))
				text_add(lines, "%s %s %s\n", record_get(record, KEY_ID),
					 key_name(*key), record_get(record, *key));
		}
	}
}

void saved_facts_apply(const struct records *records, const char *load_id)
{
	AUTO_FACTS struct facts facts = {};
	AUTO_MAP struct map by_id = {};
	struct record *record;
	size_t i;

	read_facts(&facts, load_id);
	for (i = 0; facts.values.count && i < records->count; i++)
		map_add(&by_id, record_get(records->items[i], KEY_ID) ?: "")->value =
			records->items[i];
	for (i = 0; i < facts.values.count; i++) {
		const char *name = facts.values.entries[i]->key;
		AUTO_FREE char *id = copy_bytes(name, strcspn(name, " "));
		enum key key = key_named(name + strlen(id) + 1)->id;

		record = map_get(&by_id, id);
		if (record && key != KEY_NONE)
			record_set(record, key, facts.values.entries[i]->value);
	}
}

void saved_facts_keep(const struct records *records, const char *load_id)
{
	AUTO_FACTS struct facts facts = {};
	AUTO_TEXT struct text lines = {};
	int fd;

	read_facts(&facts, load_id);
	list_facts(&lines, &facts, records, false);
	if (!lines.length || facts.text.length > MAX_SIZE || make_directory(RUN_DIRECTORY))
		return;
	fd = open(intern_format(PREFIX "%s", load_id), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC,
		  0600);
	if (fd < 0)
		return;
	write_all(fd, &lines);
	close(fd);
}

void saved_facts_prune(const struct records *failures, const char *load_id)
{
	const char *path = intern_format(PREFIX "%s", load_id);
	AUTO_FACTS struct facts facts = {};
	AUTO_TEXT struct text lines = {};
	AUTO_GLOB glob_t files;
	struct stat status;
	size_t i;

	find_paths(&files, PREFIX "*");
	for (i = 0; i < files.gl_pathc; i++) {
		if (!equals(files.gl_pathv[i], path))
			unlink(files.gl_pathv[i]);
	}
	if (stat(path, &status) || status.st_size < WORTH_PRUNING)
		return;
	read_facts(&facts, load_id);
	list_facts(&lines, &facts, failures, true);
	if (2 * lines.length < facts.text.length)
		replace_file(path, &lines);
}
