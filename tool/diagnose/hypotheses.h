/* SPDX-License-Identifier: GPL-2.0 */
/* What can be wrong: one row for each answer, with the evidence for it and against it. */
#ifndef TOOL_DIAGNOSE_HYPOTHESES_H
#define TOOL_DIAGNOSE_HYPOTHESES_H

#include "decode/hypothesis_id.h"
#include "model/evidence.h"

/* A list of evidence ends with a zero, and this size leaves room for it. */
#define EVIDENCE_LIST_SIZE 4
#define RULES_OUT INT8_MIN

/* Where the fault lies. Grouping and ordering go by this, and never by a verdict's name. */
enum fault_class {
	CLASS_UNKNOWN,
	CLASS_OWN_FAULT, /* in the software or the settings of this connection */
	CLASS_OWN_PORT, /* it hits every QP of our port */
	CLASS_OWN_DEVICE, /* it hits every QP of our adapter */
	CLASS_PATH,
	CLASS_PEER_SERVICE, /* RDMA works, but the service at the other end does not */
	CLASS_VICTIM_OF_CLOSE, /* the other end left; its record has no fault to point to */
	CLASS_VICTIM_OF_FAILURE, /* the cause is in the other end's record */
};

enum confidence {
	OPEN,
	LIKELY,
	CERTAIN
};

struct weight {
	enum evidence evidence;
	int points;
};

/* It holds if there is all of the first evidence, and none of the second. */
struct condition {
	enum evidence all_of[EVIDENCE_LIST_SIZE];
	enum evidence none_of[EVIDENCE_LIST_SIZE];
};

/*
 * A hypothesis starts with the points of the best symptom that it explains, and all other evidence
 * adds its own. Both lists end with an empty entry, and are NULL if only logs refer to the row.
 */
struct hypothesis {
	const char *name;
	enum fault_class fault_class;
	const char *summary;
	const char *check; /* a command; it may have @QP, @DEV, @PEER, @IF, @LID and @PID in it */
	const char *check_on_infiniband; /* NULL if it is the same */
	const struct weight *explains;
	const struct weight *weighs;
	struct condition proof; /* evidence that no other cause produces; it may be empty */
};

extern const struct hypothesis hypotheses[HYPOTHESES];
extern const char probe_check[], merge_check[];

static inline bool is_peers_victim(const struct hypothesis *hypothesis)
{
	return hypothesis->fault_class == CLASS_VICTIM_OF_CLOSE ||
	       hypothesis->fault_class == CLASS_VICTIM_OF_FAILURE;
}

#endif
