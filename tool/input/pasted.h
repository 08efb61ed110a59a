/* SPDX-License-Identifier: GPL-2.0 */
/* Records as people save and paste them: indented, quoted, coloured, or among other text. */
#ifndef TOOL_INPUT_PASTED_H
#define TOOL_INPUT_PASTED_H

#include "base/input.h"
#include "base/map.h"

struct pasted_host {
	struct text records; /* as the module writes them */
	size_t last_start; /* where the last of those begins */
	struct text headline; /* of the record that comes next */
	enum {
		BETWEEN_RECORDS,
		IN_KEYS,
		IN_EVENTS
	} place;
	bool value_may_wrap;
};

struct pasted {
	/* Of struct pasted_host, by the name that pdsh or clush put before each line, or "". */
	struct map hosts;
	bool is_cut_short; /* some record lacks its start or its end */
	bool is_too_large;
};

void pasted_read(struct pasted *pasted, struct input *input);
void pasted_free(struct pasted *pasted);
#define AUTO_PASTED __attribute__((cleanup(pasted_free)))

#endif
