// SPDX-License-Identifier: GPL-2.0
#include <linux/sched/mm.h>

#include "base/params.h"
#include "capture/query.h"
#include "device/device.h"

#define FULL_MASK (IB_QP_STATE | IB_QP_CAP | IB_QP_SQ_PSN | IB_QP_RQ_PSN | QPERR_LASTING_RC)

static bool no_sample(struct qperr_sample *sample, enum qperr_note why)
{
	sample->why_none = why;
	return false;
}

bool qperr_query_driver(struct qperr_record *rec, struct ib_qp *qp, enum qperr_query_class class,
			struct qperr_sample *sample)
{
	const struct qperr_driver *driver = rec->dev->driver;
	struct ib_qp_init_attr init = {};
	unsigned int noio;
	int err;

	might_sleep();
	memset(sample, 0, sizeof(*sample));
	if (!qperr_param(query))
		return no_sample(sample, QPERR_NOTE_QUERY_OFF);
	if (driver->query_is_unsafe || !qp->device->ops.query_qp || qp->rwq_ind_tbl)
		return no_sample(sample, QPERR_NOTE_QUERY_UNSAFE);
	sample->time = qperr_query_begin(rec->dev, class);
	if (!sample->time)
		return no_sample(sample, QPERR_NOTE_QUERY_SKIPPED);

	noio = memalloc_noio_save();
	err = ib_query_qp(qp, &sample->attr, driver->query_mask ?: FULL_MASK, &init);
	memalloc_noio_restore(noio);
	qperr_query_end(rec->dev, class, sample->time, err);
	return !err || no_sample(sample, QPERR_NOTE_QUERY_FAILED);
}

bool qperr_query_provider(struct qperr_record *rec, struct rdma_qperr_provider *provider,
			  enum qperr_query_class class, struct qperr_sample *sample)
{
	struct qperr_device *dev = rec->dev;
	unsigned int noio;
	int err;

	might_sleep();
	memset(sample, 0, sizeof(*sample));
	if (!qperr_param(query))
		return no_sample(sample, QPERR_NOTE_QUERY_OFF);
	sample->time = qperr_query_begin(dev, class);
	if (!sample->time)
		return no_sample(sample, READ_ONCE(dev->query_limit.fatal) ?
						 QPERR_NOTE_SYNDROME_FATAL :
						 QPERR_NOTE_SYNDROME_SKIPPED);

	noio = memalloc_noio_save();
	err = provider->query(dev->provider.context, rec->facts.qpn, &sample->syndrome);
	memalloc_noio_restore(noio);
	qperr_query_end(dev, class, sample->time, err && err != -EOPNOTSUPP && err != -ENOENT);

	switch (err) {
	case 0:
		return true;
	case -EOPNOTSUPP:
		return no_sample(sample, QPERR_NOTE_SYNDROME_UNSUPPORTED);
	case -ENODEV:
		return no_sample(sample, QPERR_NOTE_SYNDROME_FATAL);
	case -ENOENT:
		return no_sample(sample, QPERR_NOTE_SYNDROME_TOO_LATE);
	default:
		return no_sample(sample, QPERR_NOTE_SYNDROME_FAILED);
	}
}
