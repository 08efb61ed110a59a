/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The collector's memory of one load of the module: what is saved, and in which dump. It has no
 * evidence in it, and is rebuilt from the dumps if it is lost.
 */
#ifndef TOOL_COLLECT_LEDGER_H
#define TOOL_COLLECT_LEDGER_H

#include "base/map.h"
#include "collect/config.h"
#include "collect/manifest.h"

/* The latest storm, whose dump takes what comes next. Times are monotonic. */
struct storm {
	const char *dump; /* its name; NULL before the first */
	double began;
	double latest;
	uint64_t failed; /* with those that the module could not keep */
	uint64_t records;
	uint64_t gatherings;
};

/* One holder's part in the latest storm that it had. */
struct share {
	double latest;
	int64_t module_storm; /* "storm" and "storm_index" of its last failure */
	int64_t module_index;
	uint64_t troubles; /* failures and stalls */
	uint64_t kept;
	uint64_t entries; /* in the journal */
	double budget_began;
	uint64_t budget_used;
	uint64_t reported; /* @troubles, when the journal last got their count */
	double reported_at;
	uint64_t probes;
};

struct saved {
	const char *dump;
	uint32_t version;
	bool still_in_module;
};

struct ledger {
	const char *load_id;
	int64_t cursors[TROUBLES]; /* each up to this id is saved, or ignored */
	struct storm storm;
	struct map shares;
	struct map saved;
};

void ledger_load(struct ledger *ledger, const char *load_id, const struct config *config);
/* It forgets the records that the module no longer has. Returns an errno. */
int ledger_save(const struct ledger *ledger);
void ledger_free(struct ledger *ledger);

/* Both add it if need be. A record that is not saved has no @dump. */
struct share *ledger_share(struct ledger *ledger, const char *holder);
struct saved *ledger_saved(struct ledger *ledger, enum trouble trouble, int64_t id);

#endif
