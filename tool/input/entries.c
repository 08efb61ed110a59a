// SPDX-License-Identifier: GPL-2.0
#include <archive.h>
#include <archive_entry.h>

#include "base/memory.h"
#include "base/unpack.h"
#include "input/entries.h"

#define MAX_SOS_UNPACKED (16LL << 30)

const char too_large[] = "it is too large: the limits are 512 MiB unpacked and 10,000 files, and "
			 "16 GiB for the rest of a sos report";
const char cut_short[] = "it is truncated; copy it again";
const char no_archive[] = "it is no archive";
static const char damaged[] = "it is damaged; copy it again";

struct stream {
	struct unpacker *unpacker;
	int64_t allowance; /* of unpacked bytes */
	int64_t content; /* of the files that count; zip unpacks these past the stream */
	bool ended;
	bool is_sos_report;
	char chunk[65536];
};

/* Its many other files are skipped, and do not count against the limits of a dump. */
static bool is_rest_of_sos_report(const char *path)
{
	const char *report = strstr(path, "sosreport-");
	const char *inside = report ? strchr(report, '/') : NULL;

	return inside && !strstr(inside, "qperr") && !strstr(inside, "sosreport-");
}

static la_ssize_t read_chunk(struct archive *archive, void *context, const void **chunk)
{
	struct stream *stream = context;
	size_t length = unpacker_read(stream->unpacker, stream->chunk, sizeof(stream->chunk));

	*chunk = stream->chunk;
	stream->ended = !length;
	stream->allowance -= (int64_t)length;
	return stream->allowance < 0 ? -1 : (la_ssize_t)length;
}

/* What is wrong with the bytes under the archive, if anything. */
static const char *stream_problem(const struct stream *stream)
{
	if (stream->allowance < 0 || stream->content > MAX_UNPACKED)
		return too_large;
	if (!unpacker_error(stream->unpacker))
		return NULL;
	return unpacker_was_cut(stream->unpacker) ? cut_short : damaged;
}

static const char *archive_problem(const struct stream *stream)
{
	return stream_problem(stream) ?: stream->ended ? cut_short : damaged;
}

/* Block by block, since archive_read_data() drops what it has read when it meets an error. */
static bool read_content(struct archive *archive, struct stream *stream, struct text *content)
{
	const void *block;
	la_int64_t offset;
	size_t size;
	int status;

	while ((status = archive_read_data_block(archive, &block, &size, &offset)) == ARCHIVE_OK) {
		stream->content += (int64_t)size;
		if (stream->content > MAX_UNPACKED)
			return false;
		if (content && size)
			text_append(content, block, size);
	}
	return status == ARCHIVE_EOF;
}

static const char *read_entry(struct archive *archive, struct archive_entry *entry,
			      struct stream *stream, const struct entry_reader *reader)
{
	const char *path = archive_entry_pathname(entry) ?: "";
	bool is_wanted = archive_entry_filetype(entry) == AE_IFREG &&
			 reader->wants(reader->context, path);
	AUTO_TEXT struct text content = {};
	const char *problem = NULL;

	if (archive_entry_size(entry) > MAX_UNPACKED - stream->content)
		return too_large;
	if (archive_entry_is_encrypted(entry))
		return "it is encrypted; unpack it first";
	text_clear(&content);
	if (!read_content(archive, stream, is_wanted ? &content : NULL))
		problem = archive_problem(stream);
	if (is_wanted && (!problem || problem == cut_short))
		reader->take(reader->context, path, &content, !problem);
	return problem;
}

static const char *read_entries(struct archive *archive, struct stream *stream,
				const struct entry_reader *reader)
{
	struct archive_entry *entry;
	const char *problem = NULL;
	int status, files = 0;

	while (!problem && ((status = archive_read_next_header(archive, &entry)) == ARCHIVE_OK ||
			    status == ARCHIVE_WARN)) {
		if (!is_rest_of_sos_report(archive_entry_pathname(entry) ?: "")) {
			problem = ++files > MAX_FILES ? too_large :
							read_entry(archive, entry, stream, reader);
		} else if (!stream->is_sos_report) {
			stream->is_sos_report = true;
			stream->allowance += MAX_SOS_UNPACKED;
		}
	}
	return problem || status == ARCHIVE_EOF ? problem : archive_problem(stream);
}

const char *entries_read(int fd, const struct entry_reader *reader)
{
	AUTO_FREE struct stream *stream = allocate(1, sizeof(*stream));
	struct archive *archive = archive_read_new();
	const char *problem = no_archive;
	const void *rest;

	stream->unpacker = unpacker_new(fd);
	stream->allowance = MAX_UNPACKED;
	archive_read_support_format_tar(archive);
	/* From the front, since a zip file that is cut short has lost its index. */
	archive_read_support_format_zip_streamable(archive);
	if (!archive_read_open(archive, stream, NULL, read_chunk, NULL))
		problem = read_entries(archive, stream, reader);
	/* The checksum comes last. */
	while (!problem && read_chunk(archive, stream, &rest) > 0)
		;
	problem = problem ?: stream_problem(stream);
	archive_read_free(archive);
	unpacker_free(stream->unpacker);
	return problem;
}
