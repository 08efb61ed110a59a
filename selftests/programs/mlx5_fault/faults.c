// SPDX-License-Identifier: GPL-2.0
/* The faults. Most are one request on each pair, spoiled in some way. */
#include "fault.h"

#include <stddef.h>

#define KEY_ERROR 0x7f0000
#define SMALL_RECEIVE 64

static void lose_responder(struct pair *pair, struct ibv_send_wr *wr)
{
	peer_forget(pair);
}

static void send_unexpected(struct pair *pair, struct ibv_send_wr *wr)
{
	wr->opcode = IBV_WR_SEND;
}

static void send_too_much(struct pair *pair, struct ibv_send_wr *wr)
{
	struct ibv_sge sge = { (uintptr_t)far.mr->addr, SMALL_RECEIVE, far.mr->lkey };
	struct ibv_recv_wr *bad, receive = { .sg_list = &sge, .num_sge = 1 };

	need(!(far.srq ? ibv_post_srq_recv(far.srq, &receive, &bad) :
			 ibv_post_recv(pair->responder, &receive, &bad)),
	     "posting a receive");
	wr->opcode = IBV_WR_SEND;
}

static void spoil_rkey(struct pair *pair, struct ibv_send_wr *wr)
{
	wr->wr.rdma.rkey ^= KEY_ERROR;
}

static void spoil_lkey(struct pair *pair, struct ibv_send_wr *wr)
{
	wr->sg_list->lkey ^= KEY_ERROR;
}

static void pass_the_end(struct pair *pair, struct ibv_send_wr *wr)
{
	wr->wr.rdma.remote_addr += BUFFER_SIZE;
}

static void revoke_key(struct pair *pair, struct ibv_send_wr *wr)
{
	end_deregister(&far);
}

static void do_nothing(void)
{
}

static void send_until_failure(void)
{
	while (round_trip(NULL) && rest(options.gap_ms * 1000))
		continue;
}

/* With no gap, so that a request meets the peer half gone. */
static void kill_peer(void)
{
	peer_kill();
	while (round_trip(NULL))
		continue;
}

static void flood_cq(void)
{
	for (int i = 0; i < QUEUE_DEPTH / 2; i++)
		post_on_all(NULL);
	await_event();
}

static const struct fault {
	const char *name;
	spoil_fn *spoil;
	void (*make)(void); /* in place of one round of requests */
} faults[] = {
	{ "none", NULL, do_nothing },
	{ "traffic", NULL, send_until_failure },
	{ "killed", NULL, kill_peer },
	{ "killed-key-first", NULL, kill_peer },
	{ "overrun", NULL, flood_cq },
	{ "retry", lose_responder, NULL },
	{ "rnr", send_unexpected, NULL },
	{ "rnr-forever", send_unexpected, NULL },
	{ "rkey", spoil_rkey, NULL },
	{ "range", pass_the_end, NULL },
	{ "dereg", revoke_key, NULL },
	{ "lkey", spoil_lkey, NULL },
	{ "rights", NULL, NULL },
	{ "length", send_too_much, NULL },
	{},
};

static const struct fault *chosen(void)
{
	const struct fault *fault = faults;

	while (fault->name && !fault_is(fault->name))
		fault++;
	return fault;
}

bool fault_is_known(void)
{
	return chosen()->name;
}

void fault_make(void)
{
	if (chosen()->make)
		chosen()->make();
	else
		round_trip(chosen()->spoil);
}
