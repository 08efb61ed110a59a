/* SPDX-License-Identifier: GPL-2.0 */
/* Asks a vendor companion why a QP failed, once. */
#ifndef RDMA_QPERR_CAPTURE_SYNDROME_H
#define RDMA_QPERR_CAPTURE_SYNDROME_H

#include "record/record.h"

/* Has a worker of its own do it, so that slow firmware holds up no other record. */
void qperr_syndrome_request(struct qperr_record *rec);
void qperr_syndrome_flush(void);

/* Sleeps. A QP that has not failed, and turns out to have no syndrome, can be asked again. */
void qperr_syndrome_read(struct qperr_record *rec);

#endif
