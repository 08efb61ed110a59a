/* SPDX-License-Identifier: GPL-2.0 */
/* Reads the logs in whatever people hand over: files, folders, archives and sos reports. */
#ifndef TOOL_INPUT_LOG_READER_H
#define TOOL_INPUT_LOG_READER_H

#include "base/text.h"
#include "model/log_line.h"
#include "model/observation.h"

struct exported_field {
	const char *name; /* without "RDMA_QPERR_" */
	const char *value; /* printable ASCII */
};

/* An entry that our collector sent to the journal. It lasts until the callback returns. */
struct exported_entry {
	const char *host; /* this and the next two may be NULL */
	const char *boot_id;
	const char *file;
	struct interval when; /* it was journalled */
	const struct exported_field *fields;
	size_t field_count;
};

struct log_reader {
	/*
	 * Gets errors, evidence and deaths: see line->kind. The observation and its strings last
	 * until the call returns. Those of one file come in the order of their lines, or nearly.
	 */
	void (*observe)(void *context, const struct observation *observation);
	/* Optional. With it, the message of such an entry makes no observation. */
	void (*take_entry)(void *context, const struct exported_entry *entry);
	/*
	 * Optional. Is offered each archive, unpacked dump and file of records first. It returns
	 * true if it has read all of that, which is then no log.
	 */
	bool (*take_saved)(void *context, const char *path);
	void *context;

	uint64_t files; /* that were read as logs */
	uint64_t taken; /* what @take_saved has found, which it counts itself */
	uint64_t unread; /* wholly or in part; each was named in a warning */
	struct scanner *scanner;
};

/* "-" is standard input. Of a dump, it reads the kernel's log. */
void log_read(struct log_reader *reader, const char *path);
/* A log that is in memory. @host, which may be NULL, is for the lines that name none. */
void log_read_text(struct log_reader *reader, const struct text *text, const char *name,
		   const char *host);
void log_reader_free(struct log_reader *reader);
/* NULL if the entry has no field RDMA_QPERR_@name. */
const char *exported_value(const struct exported_entry *entry, const char *name);

#endif
