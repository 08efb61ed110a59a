// SPDX-License-Identifier: GPL-2.0
#include <linux/kernel.h>

#include "base/clock.h"
#include "capture/device_loss.h"
#include "device/device.h"
#include "record/live.h"

/*
 * The core removes its clients one by one, and those before us take their QPs
 * down with no event. It holds this lock meanwhile, and for nothing else but a
 * move to another namespace. The device stays until its records have ended.
 */
bool qperr_device_is_leaving(struct qperr_record *rec)
{
	struct ib_device *ibdev = READ_ONCE(rec->dev->ibdev);

	lockdep_assert_held(&rec->lock);
	return qperr_has_note(&rec->facts, QPERR_NOTE_DEVICE_REMOVED) ||
	       (ibdev && mutex_is_locked(&ibdev->unregistration_lock));
}

static bool host_is_shutting_down(void)
{
	return system_state == SYSTEM_HALT || system_state == SYSTEM_POWER_OFF ||
	       system_state == SYSTEM_RESTART;
}

/* Every host has datagram QPs and the driver's own, whether or not it uses the device. */
static bool is_working_connection(const struct qperr_record *rec)
{
	switch (rec->facts.type) {
	case IB_QPT_RC:
	case IB_QPT_UC:
	case IB_QPT_XRC_INI:
	case IB_QPT_XRC_TGT:
	case IB_QPT_DRIVER:
		return rec->connected && !rec->close_expected && !rec->facts.id;
	default:
		return false;
	}
}

static void fail_by_fault(struct qperr_record *rec, u64 time)
{
	struct qperr_cause cause = {
		.time = time,
		.kind = QPERR_CAUSE_EVENT,
		.code = IB_EVENT_DEVICE_FATAL,
	};

	rec->facts.device_faulty = READ_ONCE(rec->dev->reset) == QPERR_RESET_BY_FAULT;
	rec->facts.state = IB_QPS_ERR;
	qperr_record_fail(rec, &cause);
}

static void fail_by_reset(struct qperr_record *rec, u64 time)
{
	struct qperr_cause cause = { .time = time, .kind = QPERR_CAUSE_DEVICE_RESET };

	if (!is_working_connection(rec) || host_is_shutting_down())
		return;
	/* The fatal event takes two workqueues to reach us, and the removal can overtake it. */
	if (READ_ONCE(rec->dev->reset) == QPERR_RESET_BY_FAULT)
		fail_by_fault(rec, time);
	else
		qperr_record_fail(rec, &cause);
}

void qperr_device_loss_take(struct qperr_record *rec, u64 time)
{
	lockdep_assert_held(&rec->lock);
	rec->facts.notes |= BIT(QPERR_NOTE_DEVICE_REMOVED);
	qperr_record_event_at(rec, time, QPERR_EV_DEVICE_REMOVED, 0, 0);
	if (!rec->teardown.stopped)
		fail_by_reset(rec, time);
}

struct pass {
	u64 time;
	bool connections_only;
};

static void fail_with_device(struct qperr_record *rec, void *context)
{
	const struct pass *pass = context;
	unsigned long flags;

	if (!qperr_record_lock(rec, flags))
		return;
	if (rec->connected && !rec->facts.teardown.time && rec->facts.type != IB_QPT_SMI &&
	    rec->facts.type != IB_QPT_GSI) {
		if (READ_ONCE(rec->dev->reset) == QPERR_RESET_PLANNED)
			fail_by_reset(rec, pass->time);
		else if (!pass->connections_only || is_working_connection(rec))
			fail_by_fault(rec, pass->time);
	}
	qperr_record_unlock(rec, flags);
}

/* Connections get the first ids and log lines, so that an incident leads with a user's QP. */
void qperr_device_loss_fatal(struct qperr_device *dev, u64 time)
{
	struct pass connections = { time, true }, rest = { time, false };

	if (host_is_shutting_down())
		return;
	qperr_live_for_each(dev, fail_with_device, &connections);
	qperr_live_for_each(dev, fail_with_device, &rest);
}

static void take_if_leaving(struct qperr_record *rec, void *context)
{
	const u64 *time = context;
	unsigned long flags;

	if (!qperr_record_lock(rec, flags))
		return;
	if (qperr_device_is_leaving(rec))
		qperr_device_loss_take(rec, *time);
	qperr_record_unlock(rec, flags);
}

/* Our own unloading removes us from devices that stay. */
void qperr_device_loss_removed(struct qperr_device *dev)
{
	u64 time = qperr_now();

	qperr_live_for_each(dev, take_if_leaving, &time);
}
