/* SPDX-License-Identifier: GPL-2.0 */
/* What the wire's codes mean. Each returns NULL for a code with no public meaning. */
#ifndef RDMA_QPERR_OUTPUT_MEANINGS_H
#define RDMA_QPERR_OUTPUT_MEANINGS_H

#include "base/facts.h"

const char *qperr_reject_meaning(s32 reason);
const char *qperr_errno_meaning(s32 err);
const char *qperr_terminate_layer(const struct qperr_terminate *terminate);
const char *qperr_terminate_type(const struct qperr_terminate *terminate);
const char *qperr_terminate_code(const struct qperr_terminate *terminate);

#endif
