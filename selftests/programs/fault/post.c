// SPDX-License-Identifier: GPL-2.0
/* Work requests, sound and not. */
#include "fault.h"

#define WRONG_KEY 0x5a5a00

void post_send(struct end *end, enum ibv_wr_opcode opcode, uint32_t length, enum defect defect)
{
	struct ibv_sge piece = {
		.addr = (uintptr_t)end->buffer,
		.length = length,
		.lkey = end->mr->lkey ^ (defect == BAD_LKEY ? WRONG_KEY : 0),
	};
	struct ibv_send_wr *refused, request = {
		.sg_list = &piece,
		.num_sge = 1,
		.opcode = opcode,
		.send_flags = IBV_SEND_SIGNALED,
		.wr.rdma.remote_addr = end->peer.address + (defect == PAST_THE_END) * BUFFER_SIZE,
		.wr.rdma.rkey = end->peer.rkey ^ (defect == BAD_RKEY ? WRONG_KEY : 0),
	};

	/* A QP that has failed already may refuse, and a flood goes on regardless. */
	if (ibv_post_send(end->id->qp, &request, &refused))
		report(end, "post refused");
}

void post_receive(struct end *end, uint32_t length)
{
	struct ibv_sge piece = { (uintptr_t)end->buffer, length, end->mr->lkey };
	struct ibv_recv_wr *refused, request = { .sg_list = &piece, .num_sge = 1 };

	require(!ibv_post_recv(end->id->qp, &request, &refused), "ibv_post_recv");
}
