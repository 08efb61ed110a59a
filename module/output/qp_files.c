// SPDX-License-Identifier: GPL-2.0
#include <linux/debugfs.h>
#include <linux/sched/mm.h>
#include <linux/slab.h>

#include "base/params.h"
#include "device/device.h"
#include "main.h"
#include "output/files.h"
#include "output/qp_files.h"

enum file_use {
	USE_NONE,
	USE_WAITING, /* live, and past the limit */
	USE_LIVE, /* live, and counted against the limit */
	USE_ALWAYS,
};

static void show(struct qperr_qp_file *file)
{
	struct qperr_device *dev = file->dev;
	unsigned int noio;
	char name[12];

	if (!dev->directory || file->dentry)
		return;
	snprintf(name, sizeof(name), "%u", file->qpn);
	noio = memalloc_noio_save();
	file->dentry = debugfs_create_file_unsafe(name, 0400, dev->directory, file, &qperr_qp_fops);
	memalloc_noio_restore(noio);
	if (IS_ERR(file->dentry)) {
		file->dentry = NULL;
		qperr_count(dev, QPERR_COUNT_FILES_LOST);
	}
}

static void hide(struct qperr_qp_file *file)
{
	debugfs_remove(file->dentry);
	file->dentry = NULL;
}

static bool hold(struct qperr_device *dev, u32 qpn)
{
	struct qperr_qp_file *file = xa_load(&dev->files, qpn);

	if (!file) {
		file = kzalloc(sizeof(*file), QPERR_GFP);
		if (!file || xa_insert(&dev->files, qpn, file, QPERR_GFP)) {
			kfree(file);
			qperr_count(dev, QPERR_COUNT_FILES_LOST);
			return false;
		}
		file->dev = dev;
		file->qpn = qpn;
	}
	file->records++;
	show(file);
	return true;
}

static void release(struct qperr_device *dev, u32 qpn)
{
	struct qperr_qp_file *file = xa_load(&dev->files, qpn);

	if (--file->records)
		return;
	hide(file);
	kfree(xa_erase(&dev->files, qpn));
}

static void set_use(struct qperr_record *rec, enum file_use use)
{
	struct qperr_device *dev = rec->dev;
	bool held = rec->file_use >= USE_LIVE;

	if (use >= USE_LIVE && !held && !hold(dev, rec->facts.qpn))
		use = USE_NONE;
	else if (use < USE_LIVE && held)
		release(dev, rec->facts.qpn);

	dev->live_files += (use == USE_LIVE) - (rec->file_use == USE_LIVE);
	if (use != USE_WAITING)
		list_del_init(&rec->file_link);
	else if (rec->file_use != USE_WAITING)
		list_add_tail(&rec->file_link, &dev->awaiting_file);
	rec->file_use = use;
}

static bool has_room(const struct qperr_device *dev)
{
	return dev->live_files < qperr_param(max_live_files);
}

static enum file_use wanted_use(struct qperr_record *rec)
{
	if (rec->stored)
		return USE_ALWAYS;
	if (rec->end_handled || rec->untracked)
		return USE_NONE;
	if (qperr_record_has_failed(rec))
		return USE_ALWAYS;
	return rec->file_use == USE_LIVE || has_room(rec->dev) ? USE_LIVE : USE_WAITING;
}

/* A waiting record needs no reference: the worker sees it again when it ends. */
void qperr_qp_file_update(struct qperr_record *rec)
{
	struct qperr_device *dev = rec->dev;

	set_use(rec, wanted_use(rec));
	if (has_room(dev) && !list_empty(&dev->awaiting_file))
		set_use(list_first_entry(&dev->awaiting_file, struct qperr_record, file_link),
			USE_LIVE);
}

static void on_every_file(struct qperr_device *dev, void (*action)(struct qperr_qp_file *file))
{
	struct qperr_qp_file *file;
	unsigned long qpn;

	xa_for_each(&dev->files, qpn, file) {
		action(file);
		cond_resched();
	}
}

void qperr_qp_files_show(struct qperr_device *dev)
{
	on_every_file(dev, show);
}

void qperr_qp_files_hide(struct qperr_device *dev)
{
	on_every_file(dev, hide);
}
