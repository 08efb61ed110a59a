// SPDX-License-Identifier: GPL-2.0
#include <archive.h>
#include <archive_entry.h>
#include <stdlib.h>
#include <time.h>

#include "base/map.h"
#include "base/memory.h"
#include "input/archive.h"

#define FOLDER "rdma-qperr/"

struct text *dump_add(struct dump *dump, const char *name)
{
	dump->members = grow(dump->members, dump->count, sizeof(*dump->members));
	dump->members[dump->count].name = copy_string(name);
	text_clear(&dump->members[dump->count].content);
	return &dump->members[dump->count++].content;
}

struct text *dump_member(const struct dump *dump, const char *name)
{
	size_t i;

	for (i = 0; i < dump->count; i++) {
		if (equals(dump->members[i].name, name))
			return &dump->members[i].content;
	}
	return NULL;
}

char *dump_property(const struct dump *dump, const char *key)
{
	const struct text *manifest = dump_member(dump, "manifest");
	AUTO_FREE char *lines = copy_string(manifest ? manifest->data : "");
	char *line, *cursor = lines;

	while ((line = next_line(&cursor))) {
		if (!starts_with(line, key) || !starts_with(line + strlen(key), ": "))
			continue;
		mark_unprintable(line, strlen(line));
		return copy_string(line + strlen(key) + 2);
	}
	return NULL;
}

void dump_free(struct dump *dump)
{
	for (; dump->count; dump->count--) {
		free(dump->members[dump->count - 1].name);
		text_free(&dump->members[dump->count - 1].content);
	}
	free(dump->members);
	dump->members = NULL;
}

static la_ssize_t append_packed(struct archive *archive, void *bytes, const void *chunk,
				size_t length)
{
	text_append(bytes, chunk, length);
	return (la_ssize_t)length;
}

static bool pack_member(struct archive *archive, const struct member *member)
{
	AUTO_FREE char *path = format_string(FOLDER "%s", member->name);
	struct archive_entry *entry = archive_entry_new();
	bool packed;

	archive_entry_set_pathname(entry, path);
	archive_entry_set_mode(entry, AE_IFREG | 0600);
	archive_entry_set_size(entry, (la_int64_t)member->content.length);
	archive_entry_set_mtime(entry, time(NULL), 0);
	packed = archive_write_header(archive, entry) >= ARCHIVE_WARN &&
		 archive_write_data(archive, member->content.data, member->content.length) >= 0;
	archive_entry_free(entry);
	return packed;
}

const char *dump_pack(const struct dump *dump, struct text *bytes)
{
	struct archive *archive = archive_write_new();
	const char *problem = NULL;
	bool packed;
	size_t i;

	archive_write_set_format_pax_restricted(archive);
	archive_write_add_filter_gzip(archive);
	/* A storm's dump is packed again whenever it grows. */
	archive_write_set_filter_option(archive, "gzip", "compression-level", "1");
	archive_write_set_bytes_in_last_block(archive, 1);
	packed = !archive_write_open(archive, bytes, NULL, append_packed, NULL);
	for (i = 0; packed && i < dump->count; i++)
		packed = pack_member(archive, &dump->members[i]);
	if (!packed || archive_write_close(archive))
		problem = intern_format("cannot make the archive: %s",
					archive_error_string(archive) ?: "unknown error");
	archive_write_free(archive);
	return problem;
}
