/* SPDX-License-Identifier: GPL-2.0 */
/* Events and statuses that show less, or something else, on one driver than on the rest. */
#ifndef TOOL_MODEL_DRIVER_EVIDENCE_H
#define TOOL_MODEL_DRIVER_EVIDENCE_H

#include "model/evidence.h"
#include "model/record.h"

/* What a failure shows on its own driver, if on most it would show @usual. */
enum evidence evidence_on_driver(const struct record *record, enum evidence usual);

#endif
