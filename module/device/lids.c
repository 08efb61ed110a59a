// SPDX-License-Identifier: GPL-2.0
#include <rdma/ib_verbs.h>

#include "base/params.h"
#include "device/lids.h"

static u16 ask_port(struct ib_device *ibdev, unsigned int port)
{
	struct ib_port_attr attr;

	if (!qperr_param(query) || !rdma_is_port_valid(ibdev, port) ||
	    !rdma_protocol_ib(ibdev, port) || ib_query_port(ibdev, port, &attr))
		return 0;
	return attr.lid < be16_to_cpu(IB_MULTICAST_LID_BASE) ? attr.lid : 0;
}

static void ask_ports(struct work_struct *work)
{
	struct qperr_lids *lids = container_of(work, struct qperr_lids, work);
	unsigned int port;

	for (port = 1; port <= QPERR_PORTS_WITH_LID; port++)
		WRITE_ONCE(lids->of_port[port], ask_port(lids->ibdev, port));
}

void qperr_lids_init(struct qperr_lids *lids, struct ib_device *ibdev)
{
	*lids = (struct qperr_lids){ .ibdev = ibdev };
	INIT_WORK(&lids->work, ask_ports);
}

/* Not on our own workqueue, which loading waits for: the firmware may hang. */
void qperr_lids_refresh(struct qperr_lids *lids)
{
	queue_work(system_long_wq, &lids->work);
}

void qperr_lids_stop(struct qperr_lids *lids)
{
	cancel_work_sync(&lids->work);
}
