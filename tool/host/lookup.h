/* SPDX-License-Identifier: GPL-2.0 */
/* Lookups on the running system. Each takes a record, and gives the keys that it has found. */
#ifndef TOOL_HOST_LOOKUP_H
#define TOOL_HOST_LOOKUP_H

#include "model/record.h"

struct detail {
	enum key key;
	char *value;
};

struct details {
	struct detail *items;
	size_t count;
};

/* Escapes and copies @value. Does nothing if it is NULL or empty, or for KEY_NONE. */
void put_detail(struct details *found, enum key key, const char *value);
/* Leaves them empty. */
void details_free(struct details *found);

/* Whether the host is still much as it was when the QP failed, or is now if it has not. */
bool is_fresh(const struct record *record);
/* Whether its pid is still that of its owner. */
bool is_same_process(const struct record *record);

/* owner.c, path.c and lustre.c */
void find_owner_details(const struct record *record, struct details *found);
void find_path_details(const struct record *record, struct details *found);
void find_lustre_mounts(const struct record *record, struct details *found);

#endif
