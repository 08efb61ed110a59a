/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An adapter's error counters, one read of which speaks for every QP that feeds
 * them. What they count on real hardware is unverified, so each failure that a
 * query finds puts them to the test.
 */
#ifndef RDMA_QPERR_CAPTURE_COUNTERS_H
#define RDMA_QPERR_CAPTURE_COUNTERS_H

#include "capture/query.h"

void qperr_counters_init(struct qperr_device *dev);
bool qperr_counters_are_usable(const struct qperr_device *dev);

/* These need the record's lock. @id is 0 for none. */
void qperr_counters_bind(struct qperr_record *rec, u32 id);
void qperr_counters_record_ended(struct qperr_record *rec);
void qperr_counters_failure_found(struct qperr_record *rec);
/* Has the next read decide whether the close was clean. Returns false if none can. */
bool qperr_counters_verify_later(struct qperr_record *rec);

/* Whether its set has changed since the QP was last seen well. */
bool qperr_counters_doubt(struct qperr_record *rec);
/* At a teardown: whether the QP is well, by a read that this or an earlier step has made. */
bool qperr_counters_vouch(struct qperr_record *rec, struct qperr_asker *asker);

/* For the sweep. Reads that one of the device's sets, if it is in use. */
void qperr_counters_read(struct qperr_device *dev, unsigned int slot);
/* Concludes the closes that the reads so far can decide; or all, if no read is to come. */
void qperr_counters_settle(struct qperr_device *dev, bool last_time);
/* While it is not open, no close waits. */
void qperr_counters_open(struct qperr_device *dev, bool open);

/* Of all devices. */
unsigned int qperr_counters_closes_waiting(void);

#endif
