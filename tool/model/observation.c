// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "model/observation.h"
#include "model/record.h"

_Static_assert(sizeof(struct observation) <= 400, "a fleet has millions of live QPs");

struct observation empty_observation(void)
{
	const struct endpoint nobody = {
		.lid = -1, .qpn = -1, .service_port = -1, .first_psn = -1
	};

	return (struct observation){
		.port = -1,
		.local = nobody,
		.peer = nobody,
		.pid = -1,
		.queue = -1,
		.id = -1,
		.cause.code = -1,
		.when = { -INFINITY, INFINITY, CLOCK_KIND_NONE },
		.created = -1,
		.established = -1,
	};
}

void observations_add(struct observations *observations, const struct observation *observation)
{
	observations->items = grow(observations->items, observations->count, sizeof(*observation));
	observations->items[observations->count++] = *observation;
}

void observations_free(struct observations *observations)
{
	while (observations->count)
		record_free(observations->items[--observations->count].record);
	free(observations->items);
	observations->items = NULL;
}
