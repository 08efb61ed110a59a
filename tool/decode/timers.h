/* SPDX-License-Identifier: GPL-2.0 */
/* The encodings of a QP's timers. Each gives 0 for a value out of range. */
#ifndef TOOL_DECODE_TIMERS_H
#define TOOL_DECODE_TIMERS_H

#include <stdint.h>

/* One wait for an acknowledgment. 0 also means for ever. */
double ack_timeout_seconds(int64_t exponent);
double rnr_timer_seconds(int64_t code);

#endif
