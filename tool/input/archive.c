// SPDX-License-Identifier: GPL-2.0
#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <stdlib.h>
#include <time.h>
#include <zlib.h>

#include "base/map.h"
#include "base/memory.h"
#include "input/archive.h"

#define FOLDER "rdma-qperr/"
#define MAX_UNPACKED (512LL << 20)
#define MAX_MEMBERS 10000

#define TOO_LARGE "it is too large for a dump: the limits are 512 MiB unpacked and 10,000 files"
#define DAMAGED "it is truncated or damaged; copy it again"
#define FOREIGN "it is not an rdma-qperr dump; for a log, use 'rdma-qperr explain FILE'"

/* zlib reads the gzip layer, since libarchive does not check its CRC. */
struct reader {
	gzFile file;
	int64_t total;
	const char *problem;
	char chunk[65536];
};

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

static la_ssize_t read_unpacked(struct archive *archive, void *context, const void **chunk)
{
	struct reader *reader = context;
	int status, length = gzread(reader->file, reader->chunk, sizeof(reader->chunk));

	gzerror(reader->file, &status);
	reader->total += length;
	if (length <= 0 && status != Z_OK)
		reader->problem = status == Z_ERRNO ? strerror(errno) : DAMAGED;
	else if (reader->total > MAX_UNPACKED)
		reader->problem = TOO_LARGE;
	*chunk = reader->chunk;
	return reader->problem ? -1 : length;
}

static bool is_wanted(const char *name, const char *const *wanted)
{
	while (wanted && *wanted && !equals(*wanted, name))
		wanted++;
	/* A name that leads out of the folder is not passed on to another dump. */
	return (!wanted || *wanted) && !strstr(name, "..");
}

static const char *unpack_members(struct archive *archive, const char *const *wanted,
				  struct dump *dump)
{
	struct archive_entry *entry;
	struct text *content;
	char chunk[65536];
	int64_t total = 0;
	const char *path;
	la_ssize_t length;
	int status, seen;

	for (seen = 0; (status = archive_read_next_header(archive, &entry)) == ARCHIVE_OK ||
		       status == ARCHIVE_WARN;
	     seen++) {
		if (archive_entry_size(entry) > MAX_UNPACKED - total || seen == MAX_MEMBERS)
			return TOO_LARGE;
		total += archive_entry_size(entry);
		path = archive_entry_pathname(entry) ?: "";
		path += starts_with(path, "./") ? 2 : 0;
		path += starts_with(path, FOLDER) ? strlen(FOLDER) : 0;
		if (archive_entry_filetype(entry) != AE_IFREG || !is_wanted(path, wanted))
			continue;
		content = dump_add(dump, path);
		while ((length = archive_read_data(archive, chunk, sizeof(chunk))) > 0)
			text_append(content, chunk, length);
		if (length < 0)
			return DAMAGED;
	}
	if (status == ARCHIVE_EOF)
		return NULL;
	return seen ? DAMAGED : FOREIGN;
}

static const char *check_manifest(const struct dump *dump)
{
	AUTO_FREE char *format = dump_property(dump, "dump_format");
	uint64_t version;

	if (!parse_number(format, &version))
		return FOREIGN;
	return version > DUMP_FORMAT ?
		       "it is in a newer format than this rdma-qperr reads; upgrade it" :
		       NULL;
}

const char *dump_unpack(const char *path, const char *const *wanted, struct dump *dump)
{
	AUTO_FREE struct reader *reader = allocate(1, sizeof(*reader));
	const char *problem = FOREIGN;
	struct archive *archive;
	const void *rest;

	reader->file = equals(path, "-") ? gzdopen(0, "r") : gzopen(path, "re");
	if (!reader->file)
		return strerror(errno);
	archive = archive_read_new();
	archive_read_support_format_tar(archive);
	if (!archive_read_open(archive, reader, NULL, read_unpacked, NULL))
		problem = unpack_members(archive, wanted, dump);
	while (!problem && read_unpacked(archive, reader, &rest) > 0)
		;
	archive_read_free(archive);
	gzclose(reader->file);
	return reader->problem ?: problem ?: check_manifest(dump);
}
