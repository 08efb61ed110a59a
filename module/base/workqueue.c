// SPDX-License-Identifier: GPL-2.0
#include "base/workqueue.h"

struct workqueue_struct *qperr_wq;
DEFINE_MUTEX(qperr_worker_mutex); /* see workqueue.h */

int qperr_workqueue_init(void)
{
	qperr_wq = alloc_workqueue(KBUILD_MODNAME, WQ_UNBOUND, 0);
	return qperr_wq ? 0 : -ENOMEM;
}

void qperr_workqueue_exit(void)
{
	destroy_workqueue(qperr_wq);
}
