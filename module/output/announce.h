/* SPDX-License-Identifier: GPL-2.0 */
/* The log line and the uevent of a failure, a stall, a crash or a refused call. */
#ifndef RDMA_QPERR_OUTPUT_ANNOUNCE_H
#define RDMA_QPERR_OUTPUT_ANNOUNCE_H

#include "record/record.h"

void qperr_announce_init(void);

/* In the order of ids. */
void qperr_announce(struct qperr_record *rec);
void qperr_announce_skip(struct qperr_record *rec);

void qperr_announce_stall(struct qperr_record *rec);
void qperr_announce_crash(struct qperr_record *rec);
void qperr_announce_exit(void);

/* Every failure up to this id has had its log line and uevent, or needs none. */
u64 qperr_announced_id(void);

#endif
