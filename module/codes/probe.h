/* SPDX-License-Identifier: GPL-2.0 */
/* What the tool's probe and the module agree on. */
#ifndef RDMA_QPERR_CODES_PROBE_H
#define RDMA_QPERR_CODES_PROBE_H

/* The discard port. A probe asks to connect there, so that the peer's kernel rejects it. */
#define QPERR_PROBE_PORT 9

#endif
