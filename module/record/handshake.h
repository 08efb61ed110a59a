/* SPDX-License-Identifier: GPL-2.0 */
/* What a connection tells us before it has a QP, kept by its id until then. Any context. */
#ifndef RDMA_QPERR_RECORD_HANDSHAKE_H
#define RDMA_QPERR_RECORD_HANDSHAKE_H

#include "base/facts.h"

struct qperr_handshake {
	struct qperr_owner owner; /* of a process that is connecting */
	u8 data[16]; /* the start of a peer's connect data */
	u8 length;
};

void qperr_handshake_save(const void *cm_id, const struct qperr_handshake *handshake);
void qperr_handshake_save_request(const void *cm_id, const void *data, size_t length);

/* Removes it. Without one, zeroes @handshake. */
void qperr_handshake_take(const void *cm_id, struct qperr_handshake *handshake);

#endif
