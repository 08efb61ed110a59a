/* SPDX-License-Identifier: GPL-2.0 */
/* Why a connection was refused. Each function returns NULL for a code with no public meaning. */
#ifndef RDMA_QPERR_CODES_REJECT_H
#define RDMA_QPERR_CODES_REJECT_H

/* The highest reason of the InfiniBand connection manager, plus one. */
#define QPERR_CM_REJECT_REASONS 36

struct qperr_code {
	int value;
	const char *name; /* the constant, without its prefix */
	const char *words;
};

const struct qperr_code *qperr_cm_reject_code(long long reason);
const char *qperr_cm_reject_words(long long reason);

/* What iWARP gives as a reject's reason, and every transport for other failures. It is negative. */
const struct qperr_code *qperr_cm_errno_code(long long err);
const char *qperr_cm_errno_words(long long err);

/* The reasons that these protocols put in a reject's private data. */
const char *qperr_nvme_reject_words(long long status);
const char *qperr_srp_reject_words(long long reason);
const char *qperr_lustre_reject_words(long long reason);

/* The status with which an NVMe target refuses the Connect command. */
const char *qperr_nvme_connect_words(long long status);

#endif
