/* SPDX-License-Identifier: GPL-2.0 */
/* Builds one line in a fixed buffer, which is always terminated. What does not fit is cut. */
#ifndef RDMA_QPERR_OUTPUT_TEXT_H
#define RDMA_QPERR_OUTPUT_TEXT_H

#include "base/facts.h"

struct qperr_text {
	char *buffer;
	size_t size;
	size_t used;
};

void qperr_text_init(struct qperr_text *text, char *buffer, size_t size);
__printf(2, 3) void qperr_text_add(struct qperr_text *text, const char *format, ...);

/* Text from outside: all but printable ASCII becomes \xHH. In a word, a space does too. */
void qperr_text_word(struct qperr_text *text, const char *word);
void qperr_text_phrase(struct qperr_text *text, const char *phrase);

void qperr_text_wall_time(struct qperr_text *text, u64 time, s64 wall_offset);
void qperr_text_seconds(struct qperr_text *text, u64 nanoseconds);
void qperr_text_address(struct qperr_text *text, const struct qperr_address *address);
void qperr_text_endpoint(struct qperr_text *text, const struct qperr_address *address);
void qperr_text_owner(struct qperr_text *text, const struct qperr_owner *owner);

#endif
