/* SPDX-License-Identifier: GPL-2.0 */
/* What rdma_qperr offers to the authors of upper-layer protocols. */
#ifndef RDMA_QPERR_INCLUDE_RDMA_QPERR_H
#define RDMA_QPERR_INCLUDE_RDMA_QPERR_H

#include <linux/types.h>

struct ib_qp;

#define RDMA_QPERR_SYNDROME_MAX 256
#define RDMA_QPERR_LABEL_MAX 32

/**
 * rdma_qperr_get_syndrome() - say why a QP is in error
 * @qp: a QP that the caller keeps alive during the call
 * @buf: receives one line, with a NUL and no newline, cut to fit
 * @len: the size of @buf; RDMA_QPERR_SYNDROME_MAX is always enough
 *
 * Uses the adapter's syndrome where a vendor companion can read it, and
 * otherwise the first cause that was recorded. No completion is needed.
 *
 * Context: Process context. May sleep for one firmware command.
 * Return: 0 with @buf filled in. Otherwise @buf is empty, and the result is
 * -ENODATA if the QP is healthy as far as anything shows, -EOPNOTSUPP if it is
 * in error (or is not recorded) and nothing says why, or -EINVAL if @len is 0.
 */
int rdma_qperr_get_syndrome(struct ib_qp *qp, char *buf, size_t len);

/**
 * rdma_qperr_set_label() - show the caller's own name for a QP in its record
 * @qp: a QP that the caller keeps alive during the call
 * @label: copied; an empty string removes the label
 *
 * Context: Any context but NMI.
 * Return: 0, -ENAMETOOLONG if @label and its NUL exceed RDMA_QPERR_LABEL_MAX
 * bytes, or -ENOENT if the QP is not recorded.
 */
int rdma_qperr_set_label(struct ib_qp *qp, const char *label);

#endif
