/* SPDX-License-Identifier: GPL-2.0 */
/* Relates two hosts' clocks by a connection's handshake, which both ends saw. */
#ifndef TOOL_DIAGNOSE_CLOCKS_H
#define TOOL_DIAGNOSE_CLOCKS_H

#include "model/observation.h"

/* Added to the other end's times, @seconds gives ours, to within @max_error. */
struct clock_offset {
	double seconds;
	double max_error;
	bool is_known;
};

struct clock_offset offset_between(const struct observation *ours,
				   const struct observation *theirs);
/* Either that, or a looser bound where no connection manager took part. */
struct clock_offset any_offset_between(const struct observation *ours,
				       const struct observation *theirs);
/* By how long their time comes before ours. */
double seconds_earlier(const struct observation *ours, const struct observation *theirs,
		       struct clock_offset offset);

#endif
