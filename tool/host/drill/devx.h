/* SPDX-License-Identifier: GPL-2.0 */
/* Firmware commands for our own QPs, through libmlx5. Functions return NULL, or what went wrong. */
#ifndef TOOL_HOST_DRILL_DEVX_H
#define TOOL_HOST_DRILL_DEVX_H

#include "host/drill/loopback.h"

/* What the companion reads to find a stall. */
struct send_progress {
	uint16_t software_counter;
	uint16_t hardware_counter;
	uint32_t next_psn;
	uint32_t acked_psn;
};

/* A QP that the RDMA core never sees. It only answers. */
struct devx_qp {
	uint32_t qpn;
	void *queue;
	struct mlx5dv_devx_umem *umem;
	struct mlx5dv_devx_uar *uar;
	struct mlx5dv_devx_obj *object;
};

const char *devx_read_progress(struct ibv_qp *qp, struct send_progress *progress);
/* Makes *@qp, which is zeroed, and connects it and @peer, which is in INIT, to each other. */
const char *devx_connect(struct devx_qp *qp, const struct loopback *loop, struct ibv_qp *peer);
void devx_destroy(struct devx_qp *qp);
#define AUTO_DEVX_QP __attribute__((cleanup(devx_destroy)))

#endif
