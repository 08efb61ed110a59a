// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "diagnose/clocks.h"

#define CLOCK_DRIFT 200e-6

/* With no connection manager: each end was made before the other could move to RTR. */
static struct clock_offset offset_by_moves(const struct observation *ours,
					   const struct observation *theirs)
{
	double our_move = ours->connected, their_move = theirs->connected;
	double least = ours->created - their_move, most = our_move - theirs->created;

	if (our_move < 0 || their_move < 0 || most < least || ours->is_older_than_module ||
	    theirs->is_older_than_module)
		return (struct clock_offset){};
	return (struct clock_offset){ (least + most) / 2,
				      (most - least) / 2 +
					      fabs(ours->when.latest - our_move) * CLOCK_DRIFT,
				      true };
}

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

struct clock_offset any_offset_between(const struct observation *ours,
				       const struct observation *theirs)
{
	struct clock_offset offset = offset_between(ours, theirs);

	return offset.is_known ? offset : offset_by_moves(ours, theirs);
}

double seconds_earlier(const struct observation *ours, const struct observation *theirs,
		       struct clock_offset offset)
{
	return ours->when.latest - (theirs->when.latest + offset.seconds);
}
