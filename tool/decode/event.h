/* SPDX-License-Identifier: GPL-2.0 */
/* Asynchronous events: enum ib_event_type. */
#ifndef TOOL_DECODE_EVENT_H
#define TOOL_DECODE_EVENT_H

#include "decode/error_info.h"

enum {
	EVENT_CQ_ERR = 0,
	EVENT_QP_FATAL = 1,
	EVENT_QP_REQ_ERR = 2,
	EVENT_QP_ACCESS_ERR = 3,
	EVENT_DEVICE_FATAL = 8,
	EVENT_PORT_ACTIVE = 9,
	EVENT_PORT_ERR = 10,
	EVENT_LAST_WQE = 16,
	EVENT_GID_CHANGE = 18,
	EVENT_TYPES = 21
};

extern const struct error_info cq_overrun_info;

/* NULL if there is no such event. */
const struct error_info *event_info(int64_t event);
/* By name, or by the kernel's or libibverbs' text; -1 if there is none. */
int event_by_words(const char *words);

#endif
