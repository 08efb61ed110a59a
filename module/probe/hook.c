// SPDX-License-Identifier: GPL-2.0
#include "probe/hook.h"

DEFINE_MUTEX(qperr_hooks_mutex); /* see hook.h */

static struct qperr_hook *const *tables;

void qperr_hooks_init(struct qperr_hook *const *all)
{
	tables = all;
}

void qperr_hooks_for_each(void (*visit)(struct qperr_hook *hook, void *context), void *context)
{
	struct qperr_hook *hook;
	unsigned int i;

	mutex_lock(&qperr_hooks_mutex);
	for (i = 0; tables[i]; i++) {
		for (hook = tables[i]; hook->name; hook++)
			visit(hook, context);
	}
	mutex_unlock(&qperr_hooks_mutex);
}

void qperr_hook_set_result(struct qperr_hook *hook, int err)
{
	lockdep_assert_held(&qperr_hooks_mutex);
	hook->error = err;
	hook->attached = !err;
	hook->armed = !err && !hook->for_users_of;
}
