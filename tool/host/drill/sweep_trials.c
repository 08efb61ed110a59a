// SPDX-License-Identifier: GPL-2.0
/* What the round learns from a QP that has not failed, and how long it takes to ask. */
#include <errno.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/paths.h"
#include "host/drill/devx.h"
#include "host/drill/trial.h"

#define PSN_MASK 0xffffff
#define LONGEST_STALL_SECONDS 60
#define TIMED_QUERIES 15
/* The module lets a teardown send quicker ones without limit. */
#define QUICK_QUERY_SECONDS 0.001

static const char *progress_words(const struct send_progress *progress)
{
	return intern_format("sw %u, hw %u, next PSN %u, acked PSN %u", progress->software_counter,
			     progress->hardware_counter, progress->next_psn, progress->acked_psn);
}

/* Each QP has finished one request. */
static const char *judge_fields(struct trial *trial, struct ibv_qp *waiting, struct ibv_qp *idle)
{
	struct send_progress at_rest, first, later;
	const char *problem;
	bool moved;

	sleep(1);
	problem = devx_read_progress(idle, &at_rest) ?: devx_read_progress(waiting, &first);
	if (problem)
		return problem;
	conclude(trial, ASSUME_IDLE_FIELDS,
		 at_rest.hardware_counter && at_rest.software_counter == at_rest.hardware_counter &&
			 at_rest.next_psn == ((at_rest.acked_psn + 1) & PSN_MASK),
		 "%s", progress_words(&at_rest));
	sleep(1);
	problem = devx_read_progress(waiting, &later);
	if (problem)
		return problem;
	moved = later.hardware_counter != first.hardware_counter ||
		later.acked_psn != first.acked_psn;
	conclude(trial, ASSUME_STALL_FIELDS,
		 !moved && later.hardware_counter &&
			 later.software_counter > later.hardware_counter,
		 "%s%s%s", progress_words(&first), moved ? "; then " : "",
		 moved ? progress_words(&later) : "");
	return NULL;
}

static double number_in(const char *path)
{
	AUTO_FREE char *text = read_value("%s", path);
	uint64_t number;

	return parse_number(text, &number) ? (double)number : 0;
}

/* One round sees the work, and a later one that it has not moved. */
static const char *judge_records(struct trial *trial, struct ibv_qp *waiting, struct ibv_qp *idle,
				 double posted)
{
	double stall_after = number_in(MODULE_SYSFS "/parameters/stall_after");
	double round = number_in(intern_format(MODULE_DEVICES "/%s/round_ms", trial->device)) / 1e3;
	double due = stall_after + 2 * round, since = trial->loop.opened_at;
	const struct record *record;
	bool stalled;

	if (due > LONGEST_STALL_SECONDS)
		return intern_format("it would take too long: stall_after is %.0f s, and a round "
				     "takes %.0f s",
				     stall_after, round);
	record = await_record(trial, waiting->qp_num, since, KEY_STALL_ID,
			      due + DRILL_PATIENCE_SECONDS);
	stalled = record_get(record, KEY_STALL_ID);
	conclude(trial, ASSUME_STALL_FOUND, stalled, "%s after %.0f s; stall_after is %.0f s",
		 stalled ? "a stall" : "none", monotonic_now() - posted, stall_after);

	/* The round that found the stall may not have reached this QP yet. */
	record = await_record(trial, idle->qp_num, since, KEY_STALL_ID, round + 1);
	if (!record)
		return "the idle QP has no record";
	stalled = record_get(record, KEY_STALL_ID);
	conclude(trial, ASSUME_IDLE_NO_STALL, !stalled, "%s", stalled ? "a stall" : "none");
	return NULL;
}

/* A send for which the peer has no receive waits for ever, and needs no fault. */
const char *try_stall(struct trial *trial)
{
	struct loopback *loop = &trial->loop;
	const char *problem = loopback_add_pair(loop) ?: loopback_add_pair(loop);
	struct ibv_qp *waiting = loop->qps[0], *idle = loop->qps[2];
	double posted = monotonic_now();

	problem = problem ?: loopback_post(loop, waiting, SEND);
	if (problem)
		return problem;
	problem = judge_fields(trial, waiting, idle);
	leave_unchecked(trial, ASSUME_IDLE_FIELDS, problem);
	leave_unchecked(trial, ASSUME_STALL_FIELDS, problem);
	return judge_records(trial, waiting, idle, posted);
}

/* The driver answers this verb with the command that the companion sends. */
const char *try_query_time(struct trial *trial)
{
	const char *problem = loopback_add_pair(&trial->loop);
	double began, median, times[TIMED_QUERIES];
	struct ibv_qp_init_attr init;
	struct ibv_qp_attr attr;
	int i;

	if (problem)
		return problem;
	for (i = 0; i < TIMED_QUERIES; i++) {
		began = monotonic_now();
		errno = ibv_query_qp(trial->loop.qps[0], &attr, IBV_QP_STATE, &init);
		if (errno)
			return could_not("query its QP");
		times[i] = monotonic_now() - began;
	}
	sort(times, TIMED_QUERIES, sizeof(*times), compare_doubles);
	median = times[TIMED_QUERIES / 2];
	conclude(trial, ASSUME_QUERY_TIME, median < QUICK_QUERY_SECONDS,
		 "%.0f us (median of %d, from %.0f to %.0f)", median * 1e6, TIMED_QUERIES,
		 times[0] * 1e6, times[TIMED_QUERIES - 1] * 1e6);
	return NULL;
}
