/* SPDX-License-Identifier: GPL-2.0 */
/* Joins a list of records and a later reading of it. */
#ifndef TOOL_COLLECT_GROW_RECORDS_H
#define TOOL_COLLECT_GROW_RECORDS_H

#include "collect/manifest.h"

/*
 * Failures or stalls, in the order of their ids. The text of those that @later lacks is copied from
 * @old unread. Returns NULL, or what is wrong with one that it did read.
 */
const char *grow_numbered(struct text *joined, const char *old, const struct records *later,
			  enum trouble trouble, struct contents *contents);
/*
 * QPs that have not failed, without those that are among the @failures by now. A live one that
 * @later lacks has gone unseen, and is marked as last seen at @seen_at. It empties @later.
 */
void grow_by_qp(struct records *records, struct records *later, const struct records *failures,
		const char *seen_at);
/* A checksum of what can change after a record was first saved. */
uint32_t record_version(const struct record *record);

#endif
