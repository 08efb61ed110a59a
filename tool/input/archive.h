/* SPDX-License-Identifier: GPL-2.0 */
/* A dump: named texts in a .tar.gz. Nothing in one is ever extracted. */
#ifndef TOOL_INPUT_ARCHIVE_H
#define TOOL_INPUT_ARCHIVE_H

#include "base/text.h"

#define DUMP_FORMAT 1

struct member {
	char *name;
	struct text content;
};

struct dump {
	struct member *members;
	size_t count;
	bool is_cut_short; /* members may be missing, and one may lack its last lines */
};

/* Returns the new member's content. */
struct text *dump_add(struct dump *dump, const char *name);
/* NULL if there is none. */
struct text *dump_member(const struct dump *dump, const char *name);
/* A key of the manifest, as a new string; or NULL. */
char *dump_property(const struct dump *dump, const char *key);
void dump_free(struct dump *dump);
#define AUTO_DUMP __attribute__((cleanup(dump_free)))

/* Returns NULL, or what went wrong. */
const char *dump_pack(const struct dump *dump, struct text *bytes);
/*
 * saved.c: reads one whole dump. Keeps the members named in @wanted, which ends with NULL; or
 * all, if it is NULL. Returns NULL, or what is wrong with the file.
 */
const char *dump_unpack(const char *path, const char *const *wanted, struct dump *dump);

#endif
