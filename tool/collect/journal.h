/* SPDX-License-Identifier: GPL-2.0 */
/* One structured journal entry for each trouble, within its holder's budget. */
#ifndef TOOL_COLLECT_JOURNAL_H
#define TOOL_COLLECT_JOURNAL_H

#include "collect/ledger.h"

struct journal_entry {
	struct record *record; /* NULL for the entry that counts a holder's storm */
	enum trouble trouble;
	const char *holder;
	const char *dump;
	const char *load_id;
	struct share share; /* as of this entry */
};

struct journal {
	struct journal_entry *entries;
	size_t count;
};

/* Both only plan entries, and charge them to the ledger. @record is borrowed. */
void journal_add(struct journal *journal, struct ledger *ledger, struct record *record,
		 enum trouble trouble);
/* For a QP of a dead process that is no trouble of its own, and so is not counted. */
void journal_add_death(struct journal *journal, struct ledger *ledger, struct record *record);
/* The true count of a holder's storm, if its entries fall short. Unless @final, it may wait. */
void journal_add_count(struct journal *journal, struct ledger *ledger, const char *holder,
		       bool final);
/* Gives up if the journal hangs. */
void journal_send(struct journal *journal, const char *directory);

#endif
