/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The kinds of file in debugfs. Each takes a reference to its device at open,
 * and from then on needs nothing from its inode. So removing a file never waits
 * for a reader, and one that is open reads to its end.
 */
#ifndef RDMA_QPERR_OUTPUT_FILES_H
#define RDMA_QPERR_OUTPUT_FILES_H

#include <linux/module.h>
#include <linux/seq_file.h>

struct qperr_device;

/* The inode data of a file that is named by a QP number. */
struct qperr_qp_file {
	struct qperr_device *dev;
	struct dentry *dentry;
	unsigned int records;
	u32 qpn;
};

#define QPERR_FOPS(opener, releaser)                                                         \
	{                                                                                    \
		.owner = THIS_MODULE, .open = opener, .read = seq_read, .llseek = seq_lseek, \
		.release = releaser,                                                         \
	}

extern const struct file_operations qperr_qp_fops;

/* Its inode data is an enum qperr_store_list. */
extern const struct file_operations qperr_list_fops;

/* The inode data of these is the device. For the last, NULL means every device. */
extern const struct file_operations qperr_records_fops;
extern const struct file_operations qperr_qps_fops;
extern const struct file_operations qperr_events_fops;

#endif
