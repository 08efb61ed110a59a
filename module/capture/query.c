// SPDX-License-Identifier: GPL-2.0
#include <linux/sched/mm.h>

#include "base/clock.h"
#include "base/params.h"
#include "capture/query.h"
#include "device/provider.h"

#define FULL_MASK (IB_QP_STATE | IB_QP_CAP | IB_QP_SQ_PSN | IB_QP_RQ_PSN | QPERR_LASTING_RC)

/* A command that is under way. */
struct command {
	u64 began;
	unsigned int noio;
};

bool qperr_query_is_possible(const struct qperr_device *dev)
{
	return qperr_param(query) && !READ_ONCE(dev->query_limit.fatal);
}

/* The adapter knows the others by another number, or not as one QP. A DC target has number 0. */
static bool has_adapter_number(const struct qperr_record *rec)
{
	return rec->facts.type != IB_QPT_SMI && rec->facts.type != IB_QPT_GSI &&
	       rec->facts.type != IB_QPT_RAW_PACKET && rec->facts.qpn;
}

bool qperr_query_has_provider(const struct qperr_record *rec)
{
	return READ_ONCE(rec->dev->provider.ops) && has_adapter_number(rec);
}

bool qperr_query_is_by_number(const struct qperr_record *rec)
{
	return READ_ONCE(rec->dev->provider.reads_state) && has_adapter_number(rec);
}

/* The sweep keeps to its own classes' shares, so only an owner is refused for time. */
static bool begin_command(struct qperr_device *dev, const struct qperr_asker *asker,
			  struct command *command)
{
	might_sleep();
	if (!qperr_param(query))
		return false;
	if (!qperr_query_is_possible(dev) ||
	    (asker->class == QPERR_QUERY_OWNER && !asker->budget.left &&
	     !qperr_query_limit_is_quick(dev))) {
		qperr_count(dev, QPERR_COUNT_QUERIES_SKIPPED);
		return false;
	}
	command->began = qperr_now();
	command->noio = memalloc_noio_save();
	return true;
}

static void end_command(struct qperr_device *dev, struct qperr_asker *asker,
			const struct command *command, bool failed)
{
	u64 cost = qperr_query_limit_charge(dev, asker->class, command->began, failed);

	memalloc_noio_restore(command->noio);
	if (asker->class == QPERR_QUERY_OWNER)
		qperr_owner_budget_spend(&asker->budget, cost);
}

static enum qperr_note why_not_sent(void)
{
	return qperr_param(query) ? QPERR_NOTE_QUERY_SKIPPED : QPERR_NOTE_QUERY_OFF;
}

static bool can_ask_type(const struct qperr_driver *driver, enum ib_qp_type type)
{
	return type == IB_QPT_RC ||
	       (!driver->query_is_for_rc_only && (type == IB_QPT_UC || type == IB_QPT_UD));
}

static void ask_driver(struct qperr_device *dev, struct ib_qp *qp, struct qperr_asker *asker,
		       struct qperr_sample *sample)
{
	struct ib_qp_init_attr init = {};
	struct command command;

	if (!can_ask_type(dev->driver, qp->qp_type)) {
		sample->why_no_state = QPERR_NOTE_QUERY_TYPE;
	} else if (dev->driver->query_is_unsafe || !qp->device->ops.query_qp || qp->rwq_ind_tbl) {
		sample->why_no_state = QPERR_NOTE_QUERY_UNSAFE;
	} else if (!begin_command(dev, asker, &command)) {
		sample->why_no_state = why_not_sent();
	} else {
		sample->time = command.began;
		sample->has_state = !ib_query_qp(qp, &sample->answer.attr,
						 qperr_driver_answers(dev->driver, FULL_MASK),
						 &init);
		sample->why_no_state = QPERR_NOTE_QUERY_FAILED;
		end_command(dev, asker, &command, !sample->has_state);
	}
}

static enum qperr_note why_no_syndrome(int err)
{
	switch (err) {
	case 0:
	case -EOPNOTSUPP:
		return QPERR_NOTE_SYNDROME_UNSUPPORTED;
	case -ENODEV:
		return QPERR_NOTE_SYNDROME_FATAL;
	case -ENOENT:
		return QPERR_NOTE_SYNDROME_TOO_LATE;
	default:
		return QPERR_NOTE_SYNDROME_FAILED;
	}
}

static void ask_provider(struct qperr_record *rec, struct rdma_qperr_provider *provider,
			 struct qperr_asker *asker, struct qperr_sample *sample)
{
	struct qperr_device *dev = rec->dev;
	struct command command;
	int err;

	if (!begin_command(dev, asker, &command)) {
		sample->why_no_state = why_not_sent();
		sample->why_no_syndrome = !qperr_param(query) ? QPERR_NOTE_QUERY_OFF :
					  qperr_query_is_possible(dev) ?
								QPERR_NOTE_SYNDROME_SKIPPED :
								QPERR_NOTE_SYNDROME_FATAL;
		return;
	}
	err = provider->query(dev->provider.context, rec->facts.qpn, &sample->answer);
	end_command(dev, asker, &command, err && err != -EOPNOTSUPP && err != -ENOENT);
	sample->time = sample->time ?: command.began;
	sample->has_state |= !err && provider->reads_state;
	sample->has_syndrome = !err && !sample->answer.no_syndrome;
	sample->why_no_state = QPERR_NOTE_QUERY_FAILED;
	sample->why_no_syndrome = why_no_syndrome(err);
	sample->gone = err == -ENOENT;
}

void qperr_query_qp(struct qperr_record *rec, struct ib_qp *qp, struct qperr_asker *asker,
		    struct qperr_sample *sample)
{
	struct rdma_qperr_provider *provider = has_adapter_number(rec) ?
						       qperr_provider_get(rec->dev) :
						       NULL;
	bool wants_syndrome = true;

	memset(sample, 0, sizeof(*sample));
	sample->why_no_state = QPERR_NOTE_QUERY_TYPE;
	sample->why_no_syndrome = QPERR_NOTES;
	if (qp && !(provider && provider->reads_state)) {
		ask_driver(rec->dev, qp, asker, sample);
		wants_syndrome = sample->answer.attr.qp_state == IB_QPS_ERR ||
				 qperr_record_has_failed(rec);
	}
	if (!provider)
		return;
	if (wants_syndrome)
		ask_provider(rec, provider, asker, sample);
	qperr_provider_put(rec->dev);
}

int qperr_query_counters(struct qperr_device *dev, u32 set, struct qperr_asker *asker,
			 struct rdma_qperr_counters *value, u64 *began)
{
	struct rdma_qperr_provider *provider = qperr_provider_get(dev);
	struct command command;
	int err = -EBUSY;

	if (!provider)
		return -ENODEV;
	if (provider->read_counters && begin_command(dev, asker, &command)) {
		err = provider->read_counters(dev->provider.context, set, value);
		/* A set can be freed while its last QP's record is still with us. */
		end_command(dev, asker, &command, err && err != -ENOENT);
		*began = command.began;
	}
	qperr_provider_put(dev);
	return err;
}
