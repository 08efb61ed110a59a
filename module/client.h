/* SPDX-License-Identifier: GPL-2.0 */
/* Our ib_client: follows devices as they come, change their names and go, and their companions. */
#ifndef RDMA_QPERR_CLIENT_H
#define RDMA_QPERR_CLIENT_H

int qperr_client_register(void);

/* Unloading takes both, with a wait for the wrappers' last callers between them. */
void qperr_client_unwrap_all(void);
void qperr_client_unregister(void);

#endif
