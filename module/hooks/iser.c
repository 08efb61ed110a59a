// SPDX-License-Identifier: GPL-2.0
/* iSER's SCSI host, and its logout, after which either end may be the first to disconnect. */
#include <scsi/scsi_host.h>

#include "capture/connection.h"
#include "compat/compat.h"
#include "compat/iser.h"
#include "hooks/tables.h"
#include "record/live.h"

static int on_send_control(struct kprobe *probe, struct pt_regs *regs)
{
	const struct iscsi_conn *conn = (void *)qperr_argument(regs, 0);
	const struct iscsi_task *task = (void *)qperr_argument(regs, 1);
	struct qperr_unit unit = {
		.kind = QPERR_UNIT_SCSI_HOST,
		.number = conn->session->host->host_no,
	};
	struct qperr_record *rec;

	rcu_read_lock();
	rec = qperr_live_by_qp(qperr_iser_qp(conn));
	if (rec)
		qperr_capture_unit(rec, &unit);
	if (rec && (task->hdr->opcode & ISCSI_OPCODE_MASK) == ISCSI_OP_LOGOUT)
		qperr_capture_logout(rec);
	rcu_read_unlock();
	return 0;
}

#define IN_ISER .module = "ib_iser", .built_in = IS_BUILTIN(CONFIG_INFINIBAND_ISER)

struct qperr_hook qperr_iser_hooks[] = {
	{ "iser_send_control", IN_ISER, .on_entry = on_send_control },
	{},
};
