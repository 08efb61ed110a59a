/* SPDX-License-Identifier: GPL-2.0 */
/* Words for the kernel's numbers. A number with no name is written as a number. */
#ifndef RDMA_QPERR_OUTPUT_NAMES_H
#define RDMA_QPERR_OUTPUT_NAMES_H

#include "output/text.h"
#include "rules/ring.h"

void qperr_text_qp_type(struct qperr_text *text, u32 type);
void qperr_text_qp_state(struct qperr_text *text, u8 state);
void qperr_text_event_name(struct qperr_text *text, u8 type);
void qperr_text_cm_event_name(struct qperr_text *text, u8 type);
void qperr_text_completion_name(struct qperr_text *text, u8 status);
void qperr_text_ring_event(struct qperr_text *text, const struct qperr_event *event);
const char *qperr_note_sentence(enum qperr_note note);

#endif
