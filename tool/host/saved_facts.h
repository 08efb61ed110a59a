/* SPDX-License-Identifier: GPL-2.0 */
/* What was looked up about each failure while it was fresh. A later look never replaces it. */
#ifndef HOST_SAVED_FACTS_H
#define HOST_SAVED_FACTS_H

#include "model/record.h"

void saved_facts_apply(const struct records *records, const char *load_id);
/* Saves those that the failures among @records have gained. Without root, it does nothing. */
void saved_facts_keep(const struct records *records, const char *load_id);
/* Forgets all but those of the @failures. */
void saved_facts_prune(const struct records *failures, const char *load_id);

#endif
