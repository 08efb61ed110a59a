/* SPDX-License-Identifier: GPL-2.0 */
/* Our own RC QPs, which talk to each other on one port. Functions return NULL, or the error. */
#ifndef TOOL_HOST_DRILL_LOOPBACK_H
#define TOOL_HOST_DRILL_LOOPBACK_H

#include <infiniband/verbs.h>
#include <stdbool.h>

#define DRILL_PATIENCE_SECONDS 30
#define MAX_LOOPBACK_QPS 4

/* Set @verbs alone, and the rest to zero. */
struct loopback {
	struct ibv_context *verbs;
	struct ibv_ah_attr path;
	struct ibv_pd *pd;
	struct ibv_cq *cq;
	struct ibv_mr *mr;
	struct ibv_srq *srq;
	struct ibv_qp *qps[MAX_LOOPBACK_QPS];
	int qp_count;
	double opened_at;
};

enum request {
	GOOD_WRITE,
	WRITE_WITH_WRONG_KEY,
	SEND
};

/* With errno's words. */
const char *could_not(const char *step);
const char *open_verbs(const char *device, struct ibv_context **verbs);

const char *loopback_open(struct loopback *loop);
/* It may be called again. */
void loopback_close(struct loopback *loop);
#define AUTO_LOOPBACK __attribute__((cleanup(loopback_close)))

/* Adds @count QPs in INIT, where they answer nothing. */
const char *loopback_add(struct loopback *loop, int count);
/* The QPs that are added after this use a shared receive queue. */
const char *loopback_share_receives(struct loopback *loop);
const char *loopback_connect(const struct loopback *loop, struct ibv_qp *qp, uint32_t peer);
/* Adds two QPs that are connected, and have carried one write from the first to the second. */
const char *loopback_add_pair(struct loopback *loop);

const char *loopback_post(const struct loopback *loop, struct ibv_qp *qp, enum request request);
/* The next completion's status, or -1 if none comes. */
int loopback_await(const struct loopback *loop);
/* Posts @request, which must complete with @status. */
const char *loopback_run(const struct loopback *loop, struct ibv_qp *qp, enum request request,
			 enum ibv_wc_status status);
/* Stops @qp as a clean close does, with a flushed request in each of its queues. */
const char *loopback_drain(const struct loopback *loop, struct ibv_qp *qp);

#endif
