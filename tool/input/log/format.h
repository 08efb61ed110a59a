/* SPDX-License-Identifier: GPL-2.0 */
/* The log lines that we know. To add one, add a row in formats/ and a line to the tests. */
#ifndef TOOL_INPUT_LOG_FORMAT_H
#define TOOL_INPUT_LOG_FORMAT_H

#include "decode/drivers.h"
#include "input/log/log_error.h"
#include "input/log/pattern.h"

#define MAX_EXTRAS 10

struct format;

/* A match, with its surroundings. */
struct reading {
	const struct format *format;
	const char *line;
	struct match match;
	struct log_error *error;
};

struct format {
	const char *printer;
	const char *pattern;
	/* Patterns that add captures if they are in the same message. */
	const char *extras[MAX_EXTRAS];
	/* Without these two, the error is that of the status, event, syndrome, reason or cm. */
	const struct error_info *info;
	const struct driver_code *codes; /* for {code} */
	enum cause_kind cause; /* of @info, if it is more than CAUSE_OTHER */
	/* A code that the line stands for, but does not print. See MEANS(). */
	struct {
		enum slot slot;
		int code;
		bool given;
	} means;
	const char *caveat;
	/* Runs last. Returns false if the line is no error after all. */
	bool (*refine)(struct reading *reading);
	/* The line is about the error before it. */
	bool continues;
	/* The line is about the next error of its process, which gets its facts and evidence. */
	bool precedes;
	/* It is no error. Later errors of its program and host get its detail and evidence. */
	bool is_evidence;
	/* The words are so common that the line must also speak of RDMA. */
	bool needs_context;
};

#define MEANS(kind, number) .means = { SLOT_##kind, number, true }

/* Each ends with an empty row. The last is tried only on lines that no other knows. */
extern const struct format driver_formats[], ulp_formats[], application_formats[],
	generic_formats[];
/* All of those, in that order, and then NULL. */
extern const struct format *const format_tables[];

/* Fills in reading->error. Returns false if there is nothing to say. */
bool interpret(struct reading *reading);
/* For the refiners. */
bool has_capture(const struct reading *reading, enum slot slot);
int64_t number_at(const struct reading *reading, enum slot slot);

/* mlx5_dump.c: the rows of an error CQE, wherever in a log they turn up. */
struct cqe_reader {
	struct log_error header; /* of the latest dump */
	unsigned int open; /* dumps whose last row has not come */
	bool mixed; /* those dumps are of different devices or hosts */
};

extern const struct error_info cut_dump_info;

void cqe_reader_header(struct cqe_reader *reader, const struct log_error *header);
/* Returns where the row ends, or NULL if none starts before @limit. A last row sets @error. */
const char *cqe_reader_row(struct cqe_reader *reader, const char *line, const char *limit,
			   struct log_error *error);

bool speaks_of_rdma(const char *line);

#endif
