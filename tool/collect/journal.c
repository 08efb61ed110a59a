// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <sys/uio.h>
#include <systemd/sd-journal.h>

#include "base/job.h"
#include "base/memory.h"
#include "collect/journal.h"
#include "diagnose/diagnosis.h"
#include "model/facts.h"
#include "model/observe.h"

/* As in the catalog. */
#define MESSAGE_ID "9daa234b5df644e292d916ffc06d6e79"
/* Any user can fail QPs in a loop. The dump has the rest. */
#define MAX_PROCESS_ENTRIES 256
#define JOURNAL_TIMEOUT 10

struct batch {
	const struct records *storm;
	size_t first_new;
	const char *dump_path;
};

static void send_entry(struct record *record, const char *dump_path)
{
	struct observation failure = observe_record(record, NULL);
	const char *verdict = diagnose(&failure, NULL).verdict->name;
	AUTO_FREE char *message = format_string("%s [%s]", record->headline, verdict);
	const char *const fields[][2] = {
		{ "MESSAGE", message },
		{ "MESSAGE_ID", MESSAGE_ID },
		{ "PRIORITY", "4" },
		{ "SYSLOG_IDENTIFIER", "rdma-qperr" },
		{ "RDMA_QPERR_ID", record_get(record, KEY_ID) },
		{ "RDMA_QPERR_DEVICE", record_get(record, KEY_DEVICE) },
		{ "RDMA_QPERR_QPN", record_get(record, KEY_QPN) },
		{ "RDMA_QPERR_OWNER", record_get(record, KEY_OWNER) },
		{ "RDMA_QPERR_PID", record_get(record, KEY_PID) },
		{ "RDMA_QPERR_QUEUE", record_get(record, KEY_QUEUE) },
		{ "RDMA_QPERR_PEER", peer_address(record) },
		{ "RDMA_QPERR_CAUSE", record_get(record, KEY_CAUSE) },
		{ "RDMA_QPERR_REASON", record_get(record, KEY_REASON) },
		{ "RDMA_QPERR_VERDICT", verdict },
		{ "RDMA_QPERR_DUMP", dump_path },
	};
	struct iovec pieces[ARRAY_SIZE(fields)];
	int count = 0;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(fields); i++) {
		if (!fields[i][1])
			continue;
		pieces[count].iov_base = format_string("%s=%s", fields[i][0], fields[i][1]);
		pieces[count].iov_len = strlen(pieces[count].iov_base);
		count++;
	}
	sd_journal_sendv(pieces, count);
	while (count--)
		free(pieces[count].iov_base);
}

static void send_batch(const void *context)
{
	const struct batch *batch = context;
	size_t i, of_processes = 0;

	for (i = 0; i < batch->storm->count; i++) {
		if (is_process(batch->storm->items[i]) && ++of_processes > MAX_PROCESS_ENTRIES)
			continue;
		if (i >= batch->first_new)
			send_entry(batch->storm->items[i], batch->dump_path);
	}
}

void journal_failures(const struct records *storm, size_t first_new, const char *dump_path)
{
	struct batch batch = { storm, first_new, dump_path };
	struct job job = { .function = send_batch, .context = &batch };

	if (first_new < storm->count)
		run_jobs(&job, 1, JOURNAL_TIMEOUT);
	text_free(&job.output);
}
