/* SPDX-License-Identifier: GPL-2.0 */
/* How a vendor companion gives rdma_qperr what only that vendor's adapters know. */
#ifndef RDMA_QPERR_INCLUDE_RDMA_QPERR_PROVIDER_H
#define RDMA_QPERR_INCLUDE_RDMA_QPERR_PROVIDER_H

#include <rdma/ib_verbs.h>

struct qperr_device;

/**
 * struct rdma_qperr_syndrome - the adapter's own account of a QP
 * @last_acked_psn: the last of our packets that the peer acknowledged
 * @syndrome: raw; 0 if the adapter recorded none
 * @vendor_syndrome: raw
 * @hw_type: raw
 * @hw_syndrome: raw
 * @status: the &enum ib_wc_status that @syndrome means; 0 if it has no public meaning
 * @vendor_documented: the vendor has published a name for @vendor_syndrome
 * @has_last_acked_psn: @last_acked_psn is valid
 */
struct rdma_qperr_syndrome {
	u32 last_acked_psn;
	u8 syndrome;
	u8 vendor_syndrome;
	u8 hw_type;
	u8 hw_syndrome;
	u8 status;
	bool vendor_documented;
	bool has_last_acked_psn;
};

enum rdma_qperr_cq_fault {
	RDMA_QPERR_CQ_UNSPECIFIED,
	RDMA_QPERR_CQ_OVERRUN,
	RDMA_QPERR_CQ_ACCESS_VIOLATION,
};

/**
 * struct rdma_qperr_provider - a vendor companion
 * @name: shown in each device's "provider" file
 * @driver_id: the driver whose devices it serves; one provider for each
 * @attach: returns a context for the other calls, or an ERR_PTR(). May sleep.
 *	@recorder is for the rdma_qperr_report_*() calls, until @detach returns.
 * @detach: no other call is running or will follow. May sleep.
 * @query: reads a QP's syndrome, by number; the QP may be gone. May sleep.
 *	Returns 0, -EOPNOTSUPP if the device cannot, -ENODEV if it is in a
 *	fatal state, -ENOENT if there is no such QP, or another errno if the
 *	command failed. The recorder backs off after a slow or failed one.
 * @cq_has_number: whether the adapter calls this CQ @number. Must not sleep.
 * @link: private to the recorder
 */
struct rdma_qperr_provider {
	const char *name;
	enum rdma_driver_id driver_id;
	void *(*attach)(struct ib_device *ibdev, struct qperr_device *recorder);
	void (*detach)(void *context);
	int (*query)(void *context, u32 qpn, struct rdma_qperr_syndrome *answer);
	bool (*cq_has_number)(void *context, const struct ib_cq *cq, u32 number);
	struct list_head link;
};

/* Both sleep. Registering returns -EEXIST if the driver has a provider. */
int rdma_qperr_register_provider(struct rdma_qperr_provider *provider);
void rdma_qperr_unregister_provider(struct rdma_qperr_provider *provider);

/* These run in any context but NMI. */
void rdma_qperr_report_cq_error(struct qperr_device *recorder, u32 cq_number,
				enum rdma_qperr_cq_fault fault, u8 syndrome);
void rdma_qperr_report_qp_event(struct qperr_device *recorder, u32 qpn, enum ib_event_type type);

#endif
