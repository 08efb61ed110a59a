/* SPDX-License-Identifier: GPL-2.0 */
/* What a connection manager says about a QP, in any context. rdma_cm's events name both CMs'. */
#ifndef RDMA_QPERR_CAPTURE_CONNECTION_H
#define RDMA_QPERR_CAPTURE_CONNECTION_H

#include <rdma/rdma_cm.h>

#include "record/record.h"

struct qperr_cm_event {
	const void *data;
	size_t length;
	int status;
	enum rdma_cm_event_type type;
};

void qperr_address_from_socket(struct qperr_address *address, const struct sockaddr_storage *from);
void qperr_reject_fill(struct qperr_reject *reject, int status, const void *data, size_t length,
		       bool sent);
enum qperr_cause_kind qperr_cm_failure(enum rdma_cm_event_type type);

/* Under rcu_read_lock(). */
void qperr_capture_addresses(struct qperr_record *rec, const struct rdma_addr *addresses);

void qperr_capture_gids(struct qperr_record *rec, const union ib_gid *local,
			const union ib_gid *peer);
/* @data is the client's connect data, at either end. */
void qperr_capture_handshake(struct qperr_record *rec, enum qperr_role role, const void *data,
			     size_t length);
void qperr_capture_connect_refused(struct qperr_record *rec, int err);
void qperr_capture_reject_sent(struct qperr_record *rec, const struct qperr_reject *reject);
void qperr_capture_disconnect(struct qperr_record *rec);
void qperr_capture_unit(struct qperr_record *rec, const struct qperr_unit *unit);
void qperr_capture_logout(struct qperr_record *rec);
void qperr_capture_cm_event(struct qperr_record *rec, const struct qperr_cm_event *event);

#endif
