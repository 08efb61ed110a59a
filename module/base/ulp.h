/* SPDX-License-Identifier: GPL-2.0 */
/* What we know about each upper-layer protocol. One with no row is still recorded. */
#ifndef RDMA_QPERR_BASE_ULP_H
#define RDMA_QPERR_BASE_ULP_H

#include "base/facts.h"

#define QPERR_MAX_RECOVERY_FUNCTIONS 2

/* A ULP's own reason for a reject. */
struct qperr_ulp_refusal {
	const char *field; /* what the protocol calls the number */
	const char *meaning; /* NULL if the number has no public meaning */
	s32 code;
	bool hex;
	bool negotiates; /* the ULP answers it by trying again */
};

struct qperr_ulp {
	const char *module; /* as its PD names it */
	enum qperr_role role; /* unknown if one module serves both ends */
	/* A teardown from one of these means that the ULP gave up on the connection. */
	const char *recovery[QPERR_MAX_RECOVERY_FUNCTIONS];
	bool recovers_in_worker; /* the same functions serve an operator's request */
	bool needs_peer; /* it never expects the peer to disconnect first */
	bool connects_on_demand; /* so a refused connection may not be tried again */
	u32 routine_statuses; /* by bit: it drops the connection, and makes another when needed */
	/* While the QP is sure to exist. It must not sleep. */
	void (*find_unit)(const void *qp_context, const struct ib_cq *send_cq,
			  struct qperr_unit *unit);
	/* Likewise. The object under whose address a hook leaves a motive, or NULL. */
	const void *(*find_object)(const struct ib_qp *qp);
	void (*read_connect)(const u8 *data, size_t length, struct qperr_queue_name *name);
	bool (*read_reject)(const u8 *data, size_t length, struct qperr_ulp_refusal *refusal);
};

const struct qperr_ulp *qperr_ulp_find(const char *module);
/* Returns false if @reject has no reason of @ulp's, which may be NULL. */
bool qperr_ulp_read_reject(const struct qperr_ulp *ulp, const struct qperr_reject *reject,
			   struct qperr_ulp_refusal *refusal);
const char *qperr_ulp_match_recovery(const char *function, const struct qperr_ulp **ulp);

#endif
