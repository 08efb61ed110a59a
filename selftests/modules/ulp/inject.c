// SPDX-License-Identifier: GPL-2.0
/* Commands that raise the events which soft drivers never do, and that call rdma_qperr. */
#include <linux/module.h>

#include "rdma_qperr.h"
#include "ulp.h"

typedef void event_handler_t(struct ib_event *event, void *context);

/* As a driver does it: through the object's own handler, with interrupts off. */
static int raise_event(struct ulp *ulp, char **argv)
{
	struct ulp_side *side = &ulp->client;
	struct ib_event event = { .device = side->ibdev, .event = ulp_number(argv[0]) };
	event_handler_t *handler;
	unsigned long flags;

	if (!side->count)
		return -ENODEV;
	if (event.event == IB_EVENT_DEVICE_FATAL) {
		ib_dispatch_event(&event);
		return 0;
	}
	if (event.event == IB_EVENT_CQ_ERR) {
		event.element.cq = side->cq;
		handler = side->cq->event_handler;
	} else if (event.event == IB_EVENT_SRQ_ERR) {
		event.element.srq = side->srq;
		if (ulp->settings.like_bnxt)
			event.element.qp = side->qps[0];
		handler = side->srq ? side->srq->event_handler : NULL;
	} else {
		event.element.qp = side->qps[0];
		handler = side->qps[0]->event_handler;
	}
	if (!handler)
		return -ENOENT;
	local_irq_save(flags);
	handler(&event, NULL);
	local_irq_restore(flags);
	return 0;
}

static void disassociate_nothing(struct ib_ucontext *context)
{
}

/* The core moves a device between namespaces only if it has this operation, which rxe lacks. */
static int make_movable(struct ulp *ulp, char **argv)
{
	struct ib_device *ibdev = ulp_find_device(argv[0]);

	if (!ibdev)
		return -ENODEV;
	ibdev->ops.disassociate_ucontext = disassociate_nothing;
	return 0;
}

/* Through symbol_get(), so that rdma_qperr can come and go under our QPs. */
static int set_label(struct ulp *ulp, char **argv)
{
	typeof(rdma_qperr_set_label) *call = symbol_get(rdma_qperr_set_label);

	if (!call)
		return -ENOENT;
	ulp_reply(ulp, "%d", ulp->client.count ? call(ulp->client.qps[0], argv[0]) : -ENODEV);
	symbol_put(rdma_qperr_set_label);
	return 0;
}

/* Replies with the result and the line. */
static int get_syndrome(struct ulp *ulp, char **argv)
{
	typeof(rdma_qperr_get_syndrome) *call = symbol_get(rdma_qperr_get_syndrome);
	char line[RDMA_QPERR_SYNDROME_MAX] = "";
	int result = -ENODEV;

	if (!call)
		return -ENOENT;
	if (ulp->client.count)
		result = call(ulp->client.qps[0], line,
			      min_t(size_t, ulp_number(argv[0]), sizeof(line)));
	symbol_put(rdma_qperr_get_syndrome);
	return ulp_reply(ulp, "%d %s", result, line);
}

const struct ulp_command ulp_inject_commands[] = {
	{ "event", 1, raise_event }, /* enum ib_event_type */
	{ "movable", 1, make_movable }, /* DEVICE; it must go before this module does */
	{ "label", 1, set_label }, /* TEXT */
	{ "syndrome", 1, get_syndrome }, /* BUFFER_SIZE */
	{}
};
