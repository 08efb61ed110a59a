/* SPDX-License-Identifier: GPL-2.0 */
/* Pairs vendor companions with devices, and keeps each alive while it is called. */
#ifndef RDMA_QPERR_DEVICE_PROVIDER_H
#define RDMA_QPERR_DEVICE_PROVIDER_H

#include "device/device.h"
#include "rdma_qperr_provider.h"

int qperr_provider_add(struct rdma_qperr_provider *provider);
void qperr_provider_remove(struct rdma_qperr_provider *provider);
unsigned long qperr_providers_missed(void);

void qperr_provider_attach(struct qperr_device *dev);
void qperr_provider_detach(struct qperr_device *dev);

/* Returns NULL if the device has no provider. Otherwise it stays attached until the put. */
struct rdma_qperr_provider *qperr_provider_get(struct qperr_device *dev);
void qperr_provider_put(struct qperr_device *dev);

#endif
