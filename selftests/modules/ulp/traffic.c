// SPDX-License-Identifier: GPL-2.0
/* Commands that post work on every QP of the client, and poll for it. */
#include <linux/delay.h>

#include "ulp.h"

#define WRONG_KEY 0x5a5a00

static char payload[64];

static int post(struct ib_qp *qp, enum ib_wr_opcode opcode, u32 length, u32 lkey)
{
	struct ib_sge piece = { (uintptr_t)payload, length, lkey };
	struct ib_rdma_wr request = {
		.wr = { .sg_list = &piece, .num_sge = !!length, .opcode = opcode },
		.rkey = WRONG_KEY,
	};

	if (lkey != WRONG_KEY)
		request.wr.send_flags = IB_SEND_INLINE;
	return ib_post_send(qp, &request.wr, NULL);
}

/* An empty write needs no key, and no receive. */
int ulp_post_write(struct ib_qp *qp)
{
	return post(qp, IB_WR_RDMA_WRITE, 0, 0);
}

static int post_receive(struct ib_qp *qp)
{
	struct ib_recv_wr request = {};

	return ib_post_recv(qp, &request, NULL);
}

static int post_kind(struct ib_qp *qp, const char *kind)
{
	if (!strcmp(kind, "write"))
		return ulp_post_write(qp);
	if (!strcmp(kind, "receive"))
		return post_receive(qp);
	if (!strcmp(kind, "send"))
		return post(qp, IB_WR_SEND, 0, 0);
	if (!strcmp(kind, "bad_rkey"))
		return post(qp, IB_WR_RDMA_WRITE, 8, 0);
	if (!strcmp(kind, "bad_lkey"))
		return post(qp, IB_WR_RDMA_WRITE, 8, WRONG_KEY);
	return -EINVAL;
}

static int post_on_all(struct ulp *ulp, char **argv)
{
	unsigned int i, times;
	int err = 0;

	for (i = 0; i < ulp->client.count && !err; i++) {
		for (times = ulp_number(argv[1]); times && !err; times--)
			err = post_kind(ulp->client.qps[i], argv[0]);
		cond_resched();
	}
	return err;
}

/* Replies with STATUS:COUNT for each status that it saw, in the order of the statuses. */
static int poll_for(struct ulp *ulp, char **argv)
{
	unsigned long deadline = jiffies + ULP_PATIENCE;
	unsigned int counts[IB_WC_GENERAL_ERR + 1] = {};
	int i, polled, left = ulp_number(argv[0]);
	struct ib_wc wc[8];

	while (left > 0 && ulp->client.ibdev) {
		polled = ib_poll_cq(ulp->client.cq, min_t(int, left, ARRAY_SIZE(wc)), wc);
		for (i = 0; i < polled; i++, left--)
			counts[min_t(int, wc[i].status, IB_WC_GENERAL_ERR)]++;
		if (polled <= 0 && (msleep_interruptible(1) || time_after(jiffies, deadline)))
			return -ETIMEDOUT;
		cond_resched();
	}
	for (i = 0; i < ARRAY_SIZE(counts); i++) {
		if (counts[i])
			ulp_reply(ulp, "%s%d:%u", ulp->reply[0] ? " " : "", i, counts[i]);
	}
	return 0;
}

static int query_state(struct ulp *ulp, char **argv)
{
	struct ib_qp_init_attr init;
	struct ib_qp_attr attr;

	if (!ulp->client.count)
		return -ENODEV;
	return ib_query_qp(ulp->client.qps[0], &attr, IB_QP_STATE, &init) ?:
		       ulp_reply(ulp, "%d", attr.qp_state);
}

const struct ulp_command ulp_traffic_commands[] = {
	{ "post", 2, post_on_all }, /* write|receive|send|bad_rkey|bad_lkey TIMES */
	{ "poll", 1, poll_for }, /* COUNT */
	{ "state", 0, query_state },
	{}
};
