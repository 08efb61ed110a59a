// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "diagnose/clocks.h"

#define CLOCK_DRIFT 200e-6

struct clock_offset offset_between(const struct observation *ours, const struct observation *theirs)
{
	struct clock_offset offset = {
		.seconds = ours->established - theirs->established,
		.is_known = ours->established >= 0 && theirs->established >= 0,
	};

	if (offset.is_known)
		offset.max_error = fmax(ours->handshake_seconds, theirs->handshake_seconds) +
				   fabs(ours->when.latest - ours->established) * CLOCK_DRIFT;
	return offset;
}

double seconds_earlier(const struct observation *ours, const struct observation *theirs,
		       struct clock_offset offset)
{
	return ours->when.latest - (theirs->when.latest + offset.seconds);
}
