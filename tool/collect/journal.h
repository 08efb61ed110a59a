/* SPDX-License-Identifier: GPL-2.0 */
/* One structured journal entry for each failure. */
#ifndef TOOL_COLLECT_JOURNAL_H
#define TOOL_COLLECT_JOURNAL_H

#include "model/record.h"

/* For the storm's failures from @first_new on. Gives up if the journal hangs. */
void journal_failures(const struct records *storm, size_t first_new, const char *dump_path);

#endif
