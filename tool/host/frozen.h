/* SPDX-License-Identifier: GPL-2.0 */
/* Most ranks of a hung job only wait. The one to look at is stopped, or stuck in the kernel. */
#ifndef HOST_FROZEN_H
#define HOST_FROZEN_H

#include "model/record.h"

/* Sets the key "process" of their live QPs. If one may be stuck, it takes two seconds. */
void mark_frozen_owners(const struct records *records);

#endif
