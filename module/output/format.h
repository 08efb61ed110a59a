/* SPDX-License-Identifier: GPL-2.0 */
/* Writes a record: the only format that the kernel has. docs/reference.md lists its keys. */
#ifndef RDMA_QPERR_OUTPUT_FORMAT_H
#define RDMA_QPERR_OUTPUT_FORMAT_H

#include <linux/seq_file.h>

#include "output/text.h"
#include "record/record.h"

#define QPERR_FORMAT_VERSION 1

/* A copy of one record, taken in one piece, with room to write it. */
struct qperr_format_ctx {
	struct seq_file *file;
	struct qperr_facts facts;
	struct qperr_event events[QPERR_MAX_RING_SIZE];
	char device[IB_DEVICE_NAME_MAX];
	struct qperr_text value;
	char buffer[2112]; /* the longest cgroup path, with every byte escaped */
};

void qperr_format_record(struct seq_file *file, struct qperr_record *rec,
			 struct qperr_format_ctx *ctx);

#endif
