// SPDX-License-Identifier: GPL-2.0
/* When a signal begins to end a process. Its QPs go much later, after its core and its memory. */
#include <linux/sched/signal.h>

#include "hooks/tables.h"
#include "record/process.h"

static void on_delivery(void *unused, int number, struct kernel_siginfo *info,
			struct k_sigaction *action)
{
	const struct signal_struct *process = current->signal;

	if (action->sa.sa_handler != SIG_DFL || sig_kernel_ignore(number) ||
	    sig_kernel_stop(number))
		return;
	/* An exit or an exec ends the other threads with this signal too. */
	if (number == SIGKILL &&
	    !(process->flags & SIGNAL_GROUP_EXIT && process->group_exit_code & 0x7f))
		return;
	qperr_process_signalled();
}

struct qperr_hook qperr_signal_hooks[] = {
	{ "signal_deliver", .on_trace = on_delivery },
	{},
};
