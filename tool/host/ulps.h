/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's upper-layer protocols (ULPs), and what each serves over a QP. */
#ifndef TOOL_HOST_ULPS_H
#define TOOL_HOST_ULPS_H

#include "host/lookup.h"

struct ulp {
	const char *owner; /* its module */
	/* Finds the QP's controller, mount or SCSI host. */
	void (*find_details)(const struct record *record, struct details *found);
};

/* NULL if there is no row for it. */
const struct ulp *ulp_named(const char *owner);

#endif
