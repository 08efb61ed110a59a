/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A fleet has millions of QPs that are well. They wait here, packed, until it is known which of
 * them are the peers of QPs in trouble.
 */
#ifndef TOOL_INPUT_BYSTANDERS_H
#define TOOL_INPUT_BYSTANDERS_H

#include "base/map.h"
#include "base/text.h"
#include "model/observation.h"

struct bystander {
	struct observation qp; /* with no record */
	double taken;
};

/* Those of one load of the module. Zeroed, it is empty. */
struct bystanders {
	struct text packed;
	struct bystander last;
	size_t count;
};

/* The connections that matter. Zeroed, it is empty. */
struct connections {
	uint64_t *marks;
	size_t count;
	bool is_sorted;
};

void bystanders_add(struct bystanders *bystanders, const struct bystander *bystander);
void connections_add(struct connections *connections, const struct observation *qp);
/*
 * Gives @take the ends of the @wanted connections, and one QP for each address and process; or
 * all of them, if @wanted is NULL. Frees the bystanders.
 */
void bystanders_unpack(struct bystanders *bystanders, struct connections *wanted,
		       void (*take)(void *context, const struct bystander *bystander),
		       void *context);

#endif
