// SPDX-License-Identifier: GPL-2.0
#include <errno.h>

#include "decode/event.h"
#include "decode/programs.h"
#include "input/log/echo.h"

#define MAX_DISTANCE 3

static const struct error_info event_for_owner = {
	NULL, "the QP's owner hears of the error", ROLE_CONSEQUENCE,
	"The driver passes its error on as an event. Its own line, just before, is more exact."
};

static bool is_near(const struct log_error *error, const struct log_error *previous)
{
	return previous && previous->line + MAX_DISTANCE >= error->line &&
	       (!*error->host || !*previous->host || equals(error->host, previous->host));
}

/* UCX turns the errno of a refused call into its own "Input/output error". */
static bool repeats_refusal(const struct log_error *error, const struct log_error *previous)
{
	bool has_errno = error->cause.code > 0 &&
			 (error->cause.code != EIO || !equals(error->printer, UCX));

	return (error->cause.kind == CAUSE_CALL_REFUSED ||
		error->cause.kind == CAUSE_MOVE_REFUSED) &&
	       !has_errno && equals(error->info->title, previous->info->title) &&
	       !equals(error->detail, previous->detail);
}

static bool repeats_drivers_event(const struct log_error *error, const struct log_error *previous)
{
	return error->cause.kind == CAUSE_EVENT && error->cause.code >= EVENT_QP_FATAL &&
	       error->cause.code <= EVENT_QP_ACCESS_ERR &&
	       (equals(previous->printer, "cxgb4") || equals(previous->printer, "irdma"));
}

bool allow_for_echo(struct log_error *error, const struct log_error *previous)
{
	if (!error->info || !is_near(error, previous))
		return true;
	if (repeats_drivers_event(error, previous)) {
		add_detail(error, "%s", error->info->title);
		error->info = &event_for_owner;
	}
	return !repeats_refusal(error, previous);
}
