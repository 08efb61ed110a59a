// SPDX-License-Identifier: GPL-2.0
#include "probe/hook.h"

DEFINE_MUTEX(qperr_hooks_mutex); /* see hook.h */

static struct qperr_hook *const tables[] = {
	qperr_rdma_cm_hooks, qperr_ib_cm_hooks, qperr_iser_hooks, qperr_rxe_hooks, qperr_siw_hooks,
};

void qperr_hooks_for_each(void (*visit)(struct qperr_hook *hook, void *context), void *context)
{
	struct qperr_hook *hook;
	unsigned int i;

	mutex_lock(&qperr_hooks_mutex);
	for (i = 0; i < ARRAY_SIZE(tables); i++) {
		for (hook = tables[i]; hook->name; hook++)
			visit(hook, context);
	}
	mutex_unlock(&qperr_hooks_mutex);
}

void qperr_hook_set_result(struct qperr_hook *hook, int err)
{
	hook->error = err;
	hook->attached = !err;
	hook->armed = !err && !hook->for_users_of;
}
