// SPDX-License-Identifier: GPL-2.0
#include "decode/timers.h"

double ack_timeout_seconds(int64_t exponent)
{
	return exponent > 0 && exponent < 32 ? 4.096e-6 * (double)(1ULL << exponent) : 0;
}

/* From 2 up it grows by turns by a half and by a third; 0 follows 31. */
double rnr_timer_seconds(int64_t code)
{
	if (code < 0 || code > 31)
		return 0;
	if (code == 1)
		return 10e-6;
	code = code ?: 32;
	return 10e-6 * (double)(1ULL << code / 2) * (code % 2 ? 1.5 : 1);
}
