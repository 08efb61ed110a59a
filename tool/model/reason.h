/* SPDX-License-Identifier: GPL-2.0 */
/* The module's own line in the kernel's log has no keys, so its cause is read from its words. */
#ifndef TOOL_MODEL_REASON_H
#define TOOL_MODEL_REASON_H

#include "model/causes.h"

/* @reason may be in any case, and wrapped anywhere. Words that name no cause give CAUSE_UNKNOWN. */
struct cause cause_of_reason(const char *reason);

#endif
