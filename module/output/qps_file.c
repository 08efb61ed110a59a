// SPDX-License-Identifier: GPL-2.0
/* <dev>/qps: one line for each QP that exists. */
#include "device/device.h"
#include "output/files.h"
#include "output/names.h"
#include "record/live.h"

/* The position is an index in the device's table, so QPs that come and go shift no other. */
static void *qps_start(struct seq_file *file, loff_t *position)
{
	unsigned long index = *position;
	struct qperr_record *rec;

	if (*position > U32_MAX)
		return NULL;
	rec = qperr_live_next(file->private, &index);
	*position = rec ? index : (loff_t)U32_MAX + 1;
	return rec;
}

static void qps_stop(struct seq_file *file, void *rec)
{
	qperr_record_put(rec);
}

static void *qps_next(struct seq_file *file, void *rec, loff_t *position)
{
	qperr_record_put(rec);
	++*position;
	return qps_start(file, position);
}

static int qps_show(struct seq_file *file, void *entry)
{
	struct qperr_record *rec = entry;
	struct qperr_queue_name name;
	struct qperr_text line;
	char buffer[192];
	u8 state;

	raw_spin_lock_irq(&rec->lock);
	name = rec->facts.connection.name;
	state = rec->facts.state;
	raw_spin_unlock_irq(&rec->lock);

	qperr_text_init(&line, buffer, sizeof(buffer));
	qperr_text_add(&line, "%u ", rec->facts.qpn);
	qperr_text_qp_type(&line, rec->facts.type);
	qperr_text_add(&line, " ");
	qperr_text_qp_state(&line, state);
	qperr_text_add(&line, " ");
	qperr_text_owner(&line, &rec->facts.owner);
	if (name.has_queue)
		seq_printf(file, "%s %u\n", buffer, name.queue);
	else
		seq_printf(file, "%s -\n", buffer);
	return 0;
}

static const struct seq_operations qps_ops = {
	.start = qps_start,
	.next = qps_next,
	.stop = qps_stop,
	.show = qps_show,
};

static int open_qps(struct inode *inode, struct file *file)
{
	int err = seq_open(file, &qps_ops);

	if (!err)
		((struct seq_file *)file->private_data)->private =
			qperr_device_get(inode->i_private);
	return err;
}

static int release_qps(struct inode *inode, struct file *file)
{
	qperr_device_put(((struct seq_file *)file->private_data)->private);
	return seq_release(inode, file);
}

const struct file_operations qperr_qps_fops = QPERR_FOPS(open_qps, release_qps);
