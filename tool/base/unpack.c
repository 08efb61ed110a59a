// SPDX-License-Identifier: GPL-2.0
#include <archive.h>
#include <errno.h>
#include <stdlib.h>
#include <zlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "base/unpack.h"

#define CHUNK (128UL << 10)

const char damaged_data[] = "the compressed data is cut short or damaged";

struct unpacker {
	gzFile file; /* or else: */
	read_function *read;
	void *context;
	struct archive *archive;
	const char *block; /* what libarchive gave, and the caller has not had yet */
	size_t left;
	bool ended;
	bool file_ended;
	const char *error;
	char chunk[CHUNK];
};

/*
 * zlib reads the gzip layer, and passes anything else through. libarchive's own gzip filter does
 * not check the CRC, so it would give a damaged log as a good one.
 */
static la_ssize_t read_chunk(struct archive *archive, void *context, const void **chunk)
{
	struct unpacker *unpacker = context;
	int status, length = gzread(unpacker->file, unpacker->chunk, CHUNK);

	*chunk = unpacker->chunk;
	if (length > 0)
		return length;
	gzerror(unpacker->file, &status);
	unpacker->file_ended = status == Z_OK || status == Z_BUF_ERROR;
	if (status != Z_OK && !unpacker->error)
		unpacker->error = status == Z_ERRNO ? strerror(errno) : damaged_data;
	return 0;
}

static la_ssize_t read_from_function(struct archive *archive, void *context, const void **chunk)
{
	struct unpacker *unpacker = context;

	*chunk = unpacker->chunk;
	return (la_ssize_t)unpacker->read(unpacker->context, unpacker->chunk, CHUNK,
					  &unpacker->error);
}

static void note_status(struct unpacker *unpacker, int status)
{
	unpacker->ended = status != ARCHIVE_OK;
	if (unpacker->ended && status != ARCHIVE_EOF && !unpacker->error)
		unpacker->error = damaged_data;
}

static struct unpacker *start(struct unpacker *unpacker, archive_read_callback *read)
{
	struct archive *archive = archive_read_new();
	struct archive_entry *entry;

	unpacker->archive = archive;
	if (!archive)
		out_of_memory();
	if (!unpacker->file)
		archive_read_support_filter_gzip(archive);
	/* One by one: libarchive's other filters run programs, or take some text for uuencoding. */
	archive_read_support_filter_xz(archive);
	archive_read_support_filter_zstd(archive);
	archive_read_support_filter_bzip2(archive);
	archive_read_support_format_raw(archive);
	archive_read_support_format_empty(archive);
	note_status(unpacker, archive_read_open(archive, unpacker, NULL, read, NULL) ?:
				      archive_read_next_header(archive, &entry));
	return unpacker;
}

struct unpacker *unpacker_new(int fd)
{
	struct unpacker *unpacker = allocate(1, sizeof(*unpacker));

	unpacker->file = gzdopen(fd, "r");
	if (!unpacker->file)
		out_of_memory();
	gzbuffer(unpacker->file, CHUNK / 2);
	return start(unpacker, read_chunk);
}

struct unpacker *unpacker_new_from(read_function *read, void *context)
{
	struct unpacker *unpacker = allocate(1, sizeof(*unpacker));

	unpacker->read = read;
	unpacker->context = context;
	return start(unpacker, read_from_function);
}

/* Block by block, since archive_read_data() drops what it has read when it meets an error. */
size_t unpacker_read(struct unpacker *unpacker, char *to, size_t size)
{
	size_t done = 0, part;
	const void *block;
	la_int64_t offset;

	while (done < size && !unpacker->ended) {
		if (!unpacker->left) {
			note_status(unpacker, archive_read_data_block(unpacker->archive, &block,
								      &unpacker->left, &offset));
			unpacker->block = block;
			continue;
		}
		part = size - done < unpacker->left ? size - done : unpacker->left;
		memcpy(to + done, unpacker->block, part);
		unpacker->block += part;
		unpacker->left -= part;
		done += part;
	}
	return done;
}

const char *unpacker_error(const struct unpacker *unpacker)
{
	return unpacker->error;
}

bool unpacker_was_cut(const struct unpacker *unpacker)
{
	return unpacker->error && unpacker->file_ended;
}

void unpacker_free(struct unpacker *unpacker)
{
	archive_read_free(unpacker->archive);
	if (unpacker->file)
		gzclose(unpacker->file);
	free(unpacker);
}
