/* SPDX-License-Identifier: GPL-2.0 */
/* What can be wrong: one row for each answer, with the evidence for it and against it. */
#ifndef TOOL_DIAGNOSE_HYPOTHESES_H
#define TOOL_DIAGNOSE_HYPOTHESES_H

#include "decode/hypothesis_id.h"
#include "model/evidence.h"

/* Lists end with a zero, and these sizes leave room for it. */
#define EVIDENCE_LIST_SIZE 6
#define CANDIDATE_LIST_SIZE 8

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

/* Of the rules that fit, the one that comes first here decides. */
enum precedence {
	BY_OWN_CODE,
	BY_BOTH_CODES, /* one fault that both ends take part in, named by the end that can tell */
	BY_PEER_REFUSAL,
	BY_OWN_PORT,
	BY_PEER_FAULT,
	BY_PEER_CLOSE,
	BY_DISCONNECT,
	BY_UNANSWERED_REQUEST,
	/* Status 12 and its kin, which one end's record alone cannot tell apart. */
	BY_PACKET_SIZE,
	BY_LOSS,
	BY_NO_ARRIVAL,
	BY_DEAD_PATH,
	BY_CATCH_ALL_EVENT,
	BY_SILENCE,
	BY_DEFAULT,
};

/* What would show whether a candidate is right, sooner than its own check. */
enum settled_by {
	SETTLED_BY_OWN_CHECK,
	SETTLED_BY_PROBE,
	SETTLED_BY_PEER_RECORD,
};

/* It holds if there is all of the first evidence, and none of the second. */
struct condition {
	enum evidence all_of[EVIDENCE_LIST_SIZE];
	enum evidence none_of[EVIDENCE_LIST_SIZE];
};

/* One way to arrive at a hypothesis. */
struct rule {
	const char *name;
	enum precedence precedence;
	enum confidence confidence;
	struct condition needs;
	enum hypothesis_id candidates[CANDIDATE_LIST_SIZE]; /* if it is OPEN */
};

struct hypothesis {
	const char *name;
	enum fault_class fault_class;
	const char *summary;
	const char *check; /* a command; it may have @QP, @DEV, @PEER and @IF in it */
	enum settled_by settled_by;
	/* Ends with an empty one. NULL if only a log's likely causes refer to the row. */
	const struct rule *rules;
	/* Any of these takes it off a list of candidates. NULL, or ends with an empty one. */
	const struct condition *ruled_out_by;
	enum evidence doubted_by[EVIDENCE_LIST_SIZE]; /* shown as evidence against it */
};

extern const struct hypothesis hypotheses[HYPOTHESES];
extern const char probe_check[], merge_check[];

static inline bool is_peers_victim(const struct hypothesis *hypothesis)
{
	return hypothesis->fault_class == CLASS_VICTIM_OF_CLOSE ||
	       hypothesis->fault_class == CLASS_VICTIM_OF_FAILURE;
}

#endif
