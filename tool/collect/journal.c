// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <sys/uio.h>
#include <systemd/sd-journal.h>

#include "base/clock.h"
#include "base/job.h"
#include "base/memory.h"
#include "collect/holders.h"
#include "collect/journal.h"
#include "diagnose/blame/inquiry.h"
#include "diagnose/diagnosis.h"
#include "input/journal_entry.h"
#include "model/facts.h"
#include "model/observe.h"

/* As in the catalog. */
#define FAILURE_ID "9daa234b5df644e292d916ffc06d6e79"
#define STALL_ID "5bd35121f299469da01a38dc102421c7"
#define CRASH_ID "0c1f6e0f4b7a4d5c9a3e8d27b6f1c440"
#define REFUSAL_ID "7e52a9c3d1b84f06b5c4e9a08f3d2671"
#define COUNT_ID "91603aaf8d2748159828967a0ed7bf1b"
/* Any user can fail QPs in a loop. The dump has the rest. */
#define USER_BUDGET 256
#define BUDGET_SECONDS 3600
/* A count is repeated once it has grown by an eighth, or before the timer's last pass. */
#define COUNT_GROWTH 8
#define COUNT_SECONDS 50
#define JOURNAL_TIMEOUT 10
#define MAX_FIELDS (KEYS + 16)
/* journalctl leaves out a field of over 4,096 bytes. */
#define MAX_EVENTS 32

struct batch {
	const struct journal *journal;
	const char *directory;
};

struct message {
	struct iovec fields[MAX_FIELDS];
	int count;
	bool is_routine;
};

static void plan_entry(struct journal *journal, const struct journal_entry *entry)
{
	journal->entries = grow(journal->entries, journal->count, sizeof(*entry));
	journal->entries[journal->count++] = *entry;
}

static bool spend_budget(struct share *share, const struct record *record, double time)
{
	if (!share->budget_used || time > share->budget_began + BUDGET_SECONDS) {
		share->budget_began = time;
		share->budget_used = 0;
	}
	if (is_process(record) && share->budget_used >= USER_BUDGET)
		return false;
	share->budget_used++;
	return true;
}

void journal_add(struct journal *journal, struct ledger *ledger, struct record *record,
		 enum trouble trouble)
{
	const char *holder = holder_of(record);
	struct share *share = ledger_share(ledger, holder);

	if (!spend_budget(share, record, share->latest))
		return;
	share->entries++;
	plan_entry(journal, &(struct journal_entry){ record, trouble, holder, ledger->storm.dump,
						     ledger->load_id, *share });
}

void journal_add_death(struct journal *journal, struct ledger *ledger, struct record *record)
{
	const char *holder = holder_of(record);
	struct share *share = ledger_share(ledger, holder);

	if (spend_budget(share, record, origin_mono(record)))
		plan_entry(journal, &(struct journal_entry){ record, CRASH, holder, NULL,
							     ledger->load_id, *share });
}

void journal_add_count(struct journal *journal, struct ledger *ledger, const char *holder,
		       bool final)
{
	struct share *share = ledger_share(ledger, holder);

	if (share->entries == share->troubles || share->reported == share->troubles)
		return;
	if (!final && share->troubles - share->reported < share->reported / COUNT_GROWTH &&
	    monotonic_now() < share->reported_at + COUNT_SECONDS)
		return;
	share->reported = share->troubles;
	share->reported_at = monotonic_now();
	plan_entry(journal, &(struct journal_entry){ NULL, FAILURE, intern(holder),
						     ledger->storm.dump, ledger->load_id, *share });
}

static void add_field(struct message *message, const char *name, const char *value)
{
	struct iovec *field = &message->fields[message->count];

	if (!value)
		return;
	field->iov_base = format_string("%s=%s", name, value);
	field->iov_len = strlen(field->iov_base);
	message->count++;
}

static void describe_count(struct message *message, const struct journal_entry *entry)
{
	const struct share *share = &entry->share;
	bool of_kernel = equals(entry->holder, KERNEL_HOLDER);

	add_field(message, "MESSAGE",
		  intern_format("%ju QPs of %s%s failed or stalled in this storm: %ju are kept in "
				"dumps, and %ju have an entry here",
				share->troubles, of_kernel ? "the " : "uid ", entry->holder,
				share->kept, share->entries));
	add_field(message, "MESSAGE_ID", COUNT_ID);
	add_field(message, "RDMA_QPERR_KIND", "storm");
	add_field(message, "RDMA_QPERR_UID", of_kernel ? NULL : entry->holder);
	add_field(message, "RDMA_QPERR_COUNT", intern_format("%ju", share->troubles));
	add_field(message, "RDMA_QPERR_KEPT", intern_format("%ju", share->kept));
}

static void describe_failure(struct message *message, struct record *record)
{
	struct observation failure = observe_record(record, NULL);
	const char *verdict = diagnose(&failure, NULL).verdict->name;
	AUTO_FREE char *text = format_string("%s [%s]", record->headline, verdict);

	add_field(message, "MESSAGE", text);
	add_field(message, "MESSAGE_ID", FAILURE_ID);
	add_field(message, "RDMA_QPERR_KIND", "failure");
	add_field(message, "RDMA_QPERR_VERDICT", verdict);
}

/* Its headline tells what the QP is now, which may be closed or failed. */
static void describe_stall(struct message *message, const struct record *record)
{
	AUTO_TEXT struct text text = {};

	text_add(&text, "%s/%s qp %s stalled: %s", record_get(record, KEY_DEVICE),
		 record_get(record, KEY_PORT) ?: "1", record_get(record, KEY_QPN),
		 record_get(record, KEY_OWNER) ?: "unknown");
	if (record_get(record, KEY_PID))
		text_add(&text, " pid %s", record_get(record, KEY_PID));
	text_add(&text, ": work outstanding and no progress since %s",
		 record_get(record, KEY_STALLED_AT) ?: "an unknown time");
	if (peer_address(record))
		text_add(&text, ", peer %s", peer_address(record));
	add_field(message, "MESSAGE", text.data);
	add_field(message, "MESSAGE_ID", STALL_ID);
	add_field(message, "RDMA_QPERR_KIND", "stall");
}

/* A process that someone killed is evidence, but no warning. */
static void describe_crash(struct message *message, struct record *record)
{
	struct observation qp = observe_record(record, NULL);
	AUTO_TEXT struct text text = {};

	text_add(&text, "%s qp %jd lost its process: %s pid %jd %s", port_name(&qp), qp.local.qpn,
		 qp.owner ?: "unknown", qp.pid, death_in_words(qp.exit_signal, qp.oom_killed));
	if (qp.peer.address)
		text_add(&text, ", peer %s", qp.peer.address);
	add_field(message, "MESSAGE", text.data);
	add_field(message, "MESSAGE_ID", CRASH_ID);
	add_field(message, "RDMA_QPERR_KIND", "crash");
	message->is_routine = !died_of_fault(&qp);
}

static void describe_refusal(struct message *message, const struct record *record)
{
	add_field(message, "MESSAGE", record->headline);
	add_field(message, "MESSAGE_ID", REFUSAL_ID);
	add_field(message, "RDMA_QPERR_KIND", "refusal");
}

/* Enough for "blame" to pair the record with its peer's, and to put the two in order. */
static void add_record(struct message *message, const struct record *record)
{
	unsigned int i = record->event_count > MAX_EVENTS ? record->event_count - MAX_EVENTS : 0;
	AUTO_TEXT struct text events = {};
	const enum key *key;

	for (key = journalled_keys; *key; key++)
		add_field(message, intern_format("RDMA_QPERR_%s", journal_field_name(*key)),
			  record_get(record, *key));
	for (; i < record->event_count; i++)
		text_join(&events, EVENT_SEPARATOR, "%s %s", record->events[i].when,
			  record->events[i].what);
	add_field(message, "RDMA_QPERR_EVENTS", events.data);
	add_field(message, "RDMA_QPERR_PEER", peer_address(record));
}

static void send_entry(const struct journal_entry *entry, const char *directory)
{
	const struct record *record = entry->record;
	struct message message = {};

	if (!record)
		describe_count(&message, entry);
	else if (entry->trouble == STALL)
		describe_stall(&message, record);
	else if (entry->trouble == FAILURE)
		describe_failure(&message, entry->record);
	else if (record_is(record, KEY_STATUS, "refused"))
		describe_refusal(&message, record);
	else
		describe_crash(&message, entry->record);
	if (record)
		add_record(&message, record);
	add_field(&message, "RDMA_QPERR_LOAD_ID", entry->load_id);
	if (entry->dump)
		add_field(&message, "RDMA_QPERR_DUMP",
			  intern_format("%s/%s", directory, entry->dump));
	add_field(&message, "PRIORITY", message.is_routine ? "6" : "4");
	add_field(&message, "SYSLOG_IDENTIFIER", "rdma-qperr");
	/* For "journalctl -u". The journal cannot find the unit of a sender that has exited. */
	add_field(&message, "OBJECT_SYSTEMD_UNIT", "rdma-qperr-collect.service");
	sd_journal_sendv(message.fields, message.count);
	while (message.count--)
		free(message.fields[message.count].iov_base);
}

/* The kernel's entries past a user's budget go last, in case time runs out. */
static void send_batch(const void *context)
{
	const struct batch *batch = context;
	const struct journal_entry *entry;
	size_t i;
	int late;

	for (late = 0; late < 2; late++) {
		for (i = 0; i < batch->journal->count; i++) {
			entry = &batch->journal->entries[i];
			if (late == (entry->record && entry->share.budget_used > USER_BUDGET))
				send_entry(entry, batch->directory);
		}
	}
}

void journal_send(struct journal *journal, const char *directory)
{
	struct batch batch = { journal, directory };
	struct job job = { .function = send_batch, .context = &batch };

	if (journal->count)
		run_jobs(&job, 1, JOURNAL_TIMEOUT);
	if (job.problem)
		warn("some entries are missing from the journal: sending them %s", job.problem);
	text_free(&job.output);
}
