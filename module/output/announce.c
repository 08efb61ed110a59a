// SPDX-License-Identifier: GPL-2.0
#include "base/clock.h"
#include "base/params.h"
#include "base/workqueue.h"
#include "capture/check.h"
#include "codes/signals.h"
#include "device/device.h"
#include "device/refusals.h"
#include "output/announce.h"
#include "output/causes.h"
#include "output/module_sysfs.h"
#include "output/refusals.h"
#include "output/sysfs.h"

/* ERR can come before the event that explains it. */
#define BETTER_CAUSE_WAIT (HZ / 5)
#define UEVENT_INTERVAL HZ
#define LOG_WINDOW_NS (60ULL * NSEC_PER_SEC)
#define LINES_PER_WINDOW 32
#define BATCH 64

/* All under qperr_worker_mutex. */
static LIST_HEAD(waiting);
static u64 last_admitted;
static u64 last_logged; /* every first announcement up to this id is in the log */
static struct qperr_device *uevent_device; /* set while a uevent is owed */
static u64 uevent_id;
static unsigned long next_uevent;
static bool sent_uevent;
static struct qperr_facts copied_facts; /* too large for the stack */

static atomic64_t announced_id;

static void run_announcements(struct work_struct *work);
static DECLARE_DELAYED_WORK(announce_work, run_announcements);

static struct qperr_log_budget *budget_of(struct qperr_device *dev, u32 holder, u64 now)
{
	struct qperr_log_budget *budgets = dev->announce.budgets, *unused = NULL;
	unsigned int i;

	if (holder == QPERR_KERNEL_HOLDER)
		return budgets;
	for (i = 1; i < QPERR_LOG_BUDGETS; i++) {
		if (budgets[i].holder == holder)
			return &budgets[i];
		if (!budgets[i].lines || now - budgets[i].window_start > LOG_WINDOW_NS)
			unused = &budgets[i];
	}
	if (!unused)
		return &budgets[QPERR_LOG_BUDGETS - 1];
	*unused = (struct qperr_log_budget){ .holder = holder };
	return unused;
}

/* The first failure of a storm starts a new window, and so always has its line. */
static bool may_log(struct qperr_log_budget *budget, u64 now)
{
	if (!budget->last_failure || now - budget->last_failure > qperr_storm_gap_ns() ||
	    now - budget->window_start > LOG_WINDOW_NS) {
		budget->window_start = now;
		budget->lines = 0;
	}
	budget->last_failure = now;
	return budget->lines++ < LINES_PER_WINDOW;
}

static void add_peer(struct qperr_text *line, const struct qperr_facts *facts)
{
	if (facts->connection.peer.family) {
		qperr_text_add(line, ", peer ");
		qperr_text_endpoint(line, &facts->connection.peer);
	} else if (facts->path.has_peer_gid) {
		qperr_text_add(line, ", peer %pI6c", facts->path.peer_gid.raw);
	} else if (facts->path.peer_lid) {
		qperr_text_add(line, ", peer lid %u", facts->path.peer_lid);
	}
}

static void word_stall(struct qperr_text *line, const char *device, const struct qperr_ulp *ulp,
		       const struct qperr_facts *facts)
{
	qperr_text_subject(line, device, "stalled", facts);
	qperr_text_add(line, ": work outstanding and no progress for %u s",
		       qperr_seconds(qperr_now() - facts->stall.began));
}

static void write_line(struct qperr_record *rec, const struct qperr_facts *facts,
		       void (*word)(struct qperr_text *line, const char *device,
				    const struct qperr_ulp *ulp, const struct qperr_facts *facts))
{
	static char buffer[768], name[IB_DEVICE_NAME_MAX];
	struct qperr_log_budget *budget = budget_of(rec->dev, qperr_holder_of(&facts->owner),
						    qperr_now());
	struct qperr_text line;

	qperr_device_copy_name(rec->dev, name);
	qperr_text_init(&line, buffer, sizeof(buffer));
	if (may_log(budget, qperr_now())) {
		word(&line, name, rec->ulp, facts);
		add_peer(&line, facts);
		pr_warn("%s\n", buffer);
		return;
	}
	qperr_count(rec->dev, QPERR_COUNT_LOGS_SUPPRESSED);
	if (budget->lines == LINES_PER_WINDOW + 1) {
		qperr_text_word(&line, name);
		pr_warn("%s: more QPs are failing; read them in debugfs\n", buffer);
	}
}

static void log_failure(struct qperr_record *rec)
{
	qperr_record_copy_facts(rec, &copied_facts);
	/* The last line may have been written after the change that queued this one. */
	if (copied_facts.revision == rec->announce.logged_revision)
		return;
	rec->announce.logged_revision = copied_facts.revision;
	write_line(rec, &copied_facts, qperr_text_headline);
}

static void owe_uevent(struct qperr_device *dev, u64 id)
{
	qperr_device_put(uevent_device);
	uevent_device = qperr_device_get(dev);
	uevent_id = id;
}

static void announce_first(void)
{
	struct qperr_record *rec = list_first_entry(&waiting, struct qperr_record, announce.link);

	list_del_init(&rec->announce.link);
	log_failure(rec);
	last_logged = max(last_logged, rec->facts.id);
	owe_uevent(rec->dev, rec->facts.id);
	qperr_record_put(rec);
}

/* In jiffies, until the first in line is due. Those behind it keep their order. */
static long time_to_first(void)
{
	struct qperr_record *rec = list_first_entry(&waiting, struct qperr_record, announce.link);
	struct qperr_cause cause = { .kind = READ_ONCE(rec->facts.cause.kind) };
	bool may_improve = qperr_cause_is_replaceable(&cause) || qperr_check_is_owed(rec);

	return may_improve && !READ_ONCE(rec->ended) ?
		       max((long)(rec->announce.due - jiffies), 0L) :
		       0;
}

static long time_to_uevent(void)
{
	long left = next_uevent - jiffies;

	return sent_uevent && left > 0 && left <= UEVENT_INTERVAL ? left : 0;
}

static void send_uevent(void)
{
	qperr_sysfs_uevent(uevent_device, uevent_id);
	qperr_device_put(uevent_device);
	uevent_device = NULL;
	next_uevent = jiffies + UEVENT_INTERVAL;
	sent_uevent = true;
}

static void schedule_next(void)
{
	long delay = LONG_MAX;

	if (!list_empty(&waiting))
		delay = time_to_first();
	if (uevent_device)
		delay = min(delay, time_to_uevent());
	else
		atomic64_set(&announced_id, list_empty(&waiting) ? last_admitted : last_logged);
	if (delay != LONG_MAX)
		mod_delayed_work(qperr_wq, &announce_work, delay);
}

static void run_announcements(struct work_struct *work)
{
	int done;

	mutex_lock(&qperr_worker_mutex);
	for (done = 0; done < BATCH && !list_empty(&waiting) && !time_to_first(); done++)
		announce_first();
	if (done)
		qperr_module_sysfs_notify();
	/* One that is held back is sent later, so the end of a storm is never missed. */
	if (uevent_device && !time_to_uevent())
		send_uevent();
	schedule_next();
	mutex_unlock(&qperr_worker_mutex);
}

void qperr_announce(struct qperr_record *rec)
{
	lockdep_assert_held(&qperr_worker_mutex);
	last_admitted = max(last_admitted, rec->facts.id);
	if (list_empty(&rec->announce.link)) {
		rec->announce.due = jiffies + BETTER_CAUSE_WAIT;
		list_add_tail(&qperr_record_get(rec)->announce.link, &waiting);
	}
	schedule_next();
}

void qperr_announce_stall(struct qperr_record *rec)
{
	lockdep_assert_held(&qperr_worker_mutex);
	qperr_record_copy_facts(rec, &copied_facts);
	write_line(rec, &copied_facts, word_stall);
	owe_uevent(rec->dev, last_logged);
	qperr_module_sysfs_notify();
	schedule_next();
}

static void word_crash(struct qperr_text *line, const char *device, const struct qperr_ulp *ulp,
		       const struct qperr_facts *facts)
{
	qperr_text_subject(line, device, "crashed", facts);
	qperr_text_add(line, ": signal %u%s", facts->teardown.exit_signal,
		       facts->teardown.oom_killed ? ", from the OOM killer" : "");
}

/* A kill gets no line, but the collector notes it, since it explains failures on other hosts. */
void qperr_announce_crash(struct qperr_record *rec)
{
	const struct qperr_teardown *teardown = &copied_facts.teardown;

	lockdep_assert_held(&qperr_worker_mutex);
	qperr_record_copy_facts(rec, &copied_facts);
	if (qperr_is_fault_signal(teardown->exit_signal) || teardown->oom_killed)
		write_line(rec, &copied_facts, word_crash);
	else if (teardown->exit_signal != SIGKILL)
		return;
	owe_uevent(rec->dev, last_logged);
	schedule_next();
}

static void log_refusal(struct qperr_device *dev, const struct qperr_device_event *entry)
{
	char buffer[384], name[IB_DEVICE_NAME_MAX];
	struct qperr_text line;

	if (!may_log(budget_of(dev, qperr_holder_of(&entry->who), qperr_now()), qperr_now())) {
		qperr_count(dev, QPERR_COUNT_LOGS_SUPPRESSED);
		return;
	}
	qperr_device_copy_name(dev, name);
	qperr_text_init(&line, buffer, sizeof(buffer));
	qperr_text_word(&line, name);
	qperr_text_refusal_line(&line, entry);
	pr_warn("%s\n", buffer);
}

static bool announce_refusal(bool even_if_early)
{
	struct qperr_device_event entry;
	struct qperr_device *dev = qperr_refusals_take_due(&entry, even_if_early);

	lockdep_assert_held(&qperr_worker_mutex);
	if (!dev)
		return false;
	log_refusal(dev, &entry);
	owe_uevent(dev, last_logged);
	qperr_device_put(dev);
	return true;
}

static void run_refusals(struct work_struct *work)
{
	int done = 0;

	mutex_lock(&qperr_worker_mutex);
	while (done < BATCH && announce_refusal(false))
		done++;
	if (done)
		schedule_next();
	mutex_unlock(&qperr_worker_mutex);
	if (done == BATCH)
		queue_delayed_work(qperr_wq, to_delayed_work(work), 0);
}

static DECLARE_DELAYED_WORK(refusals_work, run_refusals);

void qperr_announce_init(void)
{
	qperr_refusals_init(&refusals_work);
}

void qperr_announce_skip(struct qperr_record *rec)
{
	lockdep_assert_held(&qperr_worker_mutex);
	last_admitted = rec->facts.id;
	schedule_next();
}

/* The log lines outlive us, so those that are owed are written. */
void qperr_announce_exit(void)
{
	cancel_delayed_work_sync(&refusals_work);
	cancel_delayed_work_sync(&announce_work);
	mutex_lock(&qperr_worker_mutex);
	while (announce_refusal(true))
		cond_resched();
	while (!list_empty(&waiting))
		announce_first();
	mutex_unlock(&qperr_worker_mutex);
	qperr_device_put(uevent_device);
}

u64 qperr_announced_id(void)
{
	return atomic64_read(&announced_id);
}
