/* SPDX-License-Identifier: GPL-2.0 */
/* Attaches to tracepoints that their modules do not export, as those come and go. */
#ifndef RDMA_QPERR_PROBE_TRACEPOINTS_H
#define RDMA_QPERR_PROBE_TRACEPOINTS_H

void qperr_tracepoints_attach(void);
void qperr_tracepoints_detach(void);

#endif
