/* SPDX-License-Identifier: GPL-2.0 */
/* What a refused move to RTR or RTS shows, and which GID index would have fitted. */
#ifndef TOOL_MODEL_REFUSED_MOVE_H
#define TOOL_MODEL_REFUSED_MOVE_H

#include "model/evidence.h"
#include "model/record.h"

enum evidence refused_move_evidence(const struct record *record);
/* Adds nothing if the record's GIDs suggest nothing. */
void describe_gid_remedy(struct text *text, const struct record *record);

#endif
