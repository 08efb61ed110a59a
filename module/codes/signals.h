/* SPDX-License-Identifier: GPL-2.0 */
/* Which signals mean that a process crashed, and not that someone ended it. */
#ifndef RDMA_QPERR_CODES_SIGNALS_H
#define RDMA_QPERR_CODES_SIGNALS_H

#ifdef __KERNEL__
#include <linux/signal.h>
#else
#include <signal.h>
#endif

static inline int qperr_is_fault_signal(long long number)
{
	return number == SIGSEGV || number == SIGBUS || number == SIGILL || number == SIGFPE ||
	       number == SIGABRT || number == SIGTRAP || number == SIGSYS;
}

#endif
