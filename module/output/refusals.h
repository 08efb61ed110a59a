/* SPDX-License-Identifier: GPL-2.0 */
/* The words for a refused move, and for a refused call among a device's events. */
#ifndef RDMA_QPERR_OUTPUT_REFUSALS_H
#define RDMA_QPERR_OUTPUT_REFUSALS_H

#include "device/events.h"
#include "output/text.h"

struct qperr_ulp;

void qperr_text_refused_move(struct qperr_text *text, const struct qperr_ulp *ulp,
			     const struct qperr_facts *facts);
void qperr_text_gid_table(struct qperr_text *text, const struct qperr_gid_table *table);
/* NULL if it is not known. */
const char *qperr_gid_entry_name(enum qperr_gid_entry entry);

/* As the events file has it. An id past @last_id is left out. */
void qperr_text_refusal_event(struct qperr_text *text, const struct qperr_device_event *entry,
			      u64 last_id);
/* As the kernel log has it, after the device's name. */
void qperr_text_refusal_line(struct qperr_text *text, const struct qperr_device_event *entry);

#endif
