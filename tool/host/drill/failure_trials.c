// SPDX-License-Identifier: GPL-2.0
/* What a failure leaves in a QP's context and in the counters, and what a clean close does not. */
#include <math.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/paths.h"
#include "host/drill/devx.h"
#include "host/drill/error_counters.h"
#include "model/facts.h"

#define LOCAL_PROTECTION 0x04
#define REMOTE_ACCESS 0x13
#define RETRIES_EXCEEDED 0x15
#define NO_RECORD "no record"

static const char *syndrome_words(const struct record *record)
{
	if (!record)
		return NO_RECORD;
	if (!record_get(record, KEY_SYNDROME))
		return record_get(record, KEY_NOTE) ?: "no syndrome";
	return intern_format("syndrome %s, vendor syndrome %s", record_get(record, KEY_SYNDROME),
			     record_get(record, KEY_VENDOR_SYNDROME) ?: "-");
}

/* Of a QP that is destroyed, so that the module has had its last chance to ask. */
static void judge_syndrome(struct trial *trial, enum assumption assumption, uint32_t qpn,
			   double since, int64_t expected)
{
	const struct record *record = await_record(trial, qpn, since, KEY_DESTROYED,
						   DRILL_PATIENCE_SECONDS);

	conclude(trial, assumption, record_number(record, KEY_SYNDROME) == expected, "%s",
		 syndrome_words(record));
}

static void judge_counters(struct trial *trial, enum assumption assumption, bool held,
			   const struct counter_change *change)
{
	if (trial->counter_problem)
		leave_unchecked(trial, assumption, trial->counter_problem);
	else
		conclude(trial, assumption, held, "%s", change->words);
}

static const char *close_a_pair(struct trial *trial, struct counter_change *change)
{
	struct error_counters before = read_error_counters(trial);
	struct loopback *loop = &trial->loop;
	const char *problem = loopback_add_pair(loop);

	problem = problem ?: loopback_drain(loop, loop->qps[loop->qp_count - 2]);
	problem = problem ?: loopback_drain(loop, loop->qps[loop->qp_count - 1]);
	*change = change_since(trial, &before);
	return problem;
}

/* The whole port feeds the counters, so a change is ours only if it comes with our closes alone. */
const char *try_clean_close(struct trial *trial)
{
	struct counter_change change;
	const char *problem = close_a_pair(trial, &change);
	struct error_counters before;

	if (!problem && change.names_failure) {
		before = read_error_counters(trial);
		if (change_since(trial, &before).names_failure)
			trial->counter_problem = "other QPs are moving the port's error counters";
		else
			problem = close_a_pair(trial, &change);
	}
	if (!problem)
		judge_counters(trial, ASSUME_CLEAN_CLOSE, !change.names_failure, &change);
	return problem;
}

const char *try_wrong_key(struct trial *trial)
{
	struct error_counters before = read_error_counters(trial);
	struct loopback *loop = &trial->loop;
	const char *problem = loopback_add_pair(loop);
	double since = loop->opened_at;
	struct counter_change change;
	uint32_t requester, responder;

	if (!problem)
		problem = loopback_run(loop, loop->qps[0], WRITE_WITH_WRONG_KEY,
				       IBV_WC_REM_ACCESS_ERR);
	if (problem)
		return problem;
	change = change_since(trial, &before);
	judge_counters(trial, ASSUME_KEY_COUNTER,
		       change.requester_failed && change.responder_failed, &change);
	requester = loop->qps[0]->qp_num;
	responder = loop->qps[1]->qp_num;
	loopback_close(loop);
	judge_syndrome(trial, ASSUME_REQUESTER_SYNDROME, requester, since, REMOTE_ACCESS);
	judge_syndrome(trial, ASSUME_RESPONDER_SYNDROME, responder, since, LOCAL_PROTECTION);
	return NULL;
}

/* The peer stays in INIT. If it were destroyed, its number could become a stranger's. */
static const char *run_out_of_retries(struct loopback *loop)
{
	const char *problem = loopback_add(loop, 2);

	problem = problem ?: loopback_connect(loop, loop->qps[0], loop->qps[1]->qp_num);
	return problem ?: loopback_run(loop, loop->qps[0], GOOD_WRITE, IBV_WC_RETRY_EXC_ERR);
}

const char *try_silent_peer(struct trial *trial)
{
	struct error_counters before = read_error_counters(trial);
	struct loopback *loop = &trial->loop;
	const char *problem = run_out_of_retries(loop);
	double since = loop->opened_at, failed = monotonic_now();
	const struct record *record;
	struct counter_change change;
	uint32_t qpn;

	if (problem)
		return problem;
	qpn = loop->qps[0]->qp_num;
	record = await_record(trial, qpn, since, KEY_ID, DRILL_PATIENCE_SECONDS);
	if (has_failed(record))
		conclude(trial, ASSUME_FOUND_RUNNING, true, "after %.1f s",
			 monotonic_now() - failed);
	else
		conclude(trial, ASSUME_FOUND_RUNNING, false, "none in %d s",
			 DRILL_PATIENCE_SECONDS);
	change = change_since(trial, &before);
	judge_counters(trial, ASSUME_RETRY_COUNTER, change.requester_failed, &change);
	loopback_close(loop);
	judge_syndrome(trial, ASSUME_RETRY_SYNDROME, qpn, since, RETRIES_EXCEEDED);
	return NULL;
}

/* The QP is not stopped meanwhile, since that would raise the event too. */
const char *try_shared_queue(struct trial *trial)
{
	struct loopback *loop = &trial->loop;
	const char *problem = loopback_share_receives(loop) ?: run_out_of_retries(loop);
	double deadline = monotonic_now() + DRILL_PATIENCE_SECONDS;
	const struct record *record;
	bool seen;

	if (problem)
		return problem;
	do {
		sleep(1);
		record = await_record(trial, loop->qps[0]->qp_num, loop->opened_at, KEY_ID, 0);
		seen = record_event(record, "event_qp_last_wqe_reached", INFINITY);
	} while (!seen && monotonic_now() < deadline);
	conclude(trial, ASSUME_LAST_WQE, seen, "%s",
		 seen	? "the event" :
		 record ? "no such event" :
			  NO_RECORD);
	return NULL;
}

static void judge_devx_record(struct trial *trial, const struct record *record, uint32_t peer)
{
	bool has_owner = record_number(record, KEY_PID) == getpid();
	bool has_peer = record_number(record, KEY_PEER_QPN) == peer;

	if (record)
		conclude(trial, ASSUME_DEVX_RECORD, has_owner && has_peer, "%s owner, %s peer",
			 has_owner ? "its" : "not its", has_peer ? "its" : "not its");
	else
		conclude(trial, ASSUME_DEVX_RECORD, false, NO_RECORD);
}

/* Only a query gives a record its last PSNs, and this QP has received one packet. */
static void judge_devx_query(struct trial *trial, const struct record *record)
{
	if (record_get(record, KEY_END_RQ_PSN))
		conclude(trial, ASSUME_DEVX_QUERY,
			 has_failed(record) && record_number(record, KEY_END_RQ_PSN) > 0,
			 "%s, receive PSN %s, %s", record_get(record, KEY_STATUS),
			 record_get(record, KEY_END_RQ_PSN), syndrome_words(record));
	else
		conclude(trial, ASSUME_DEVX_QUERY, false, "no answer (%s)", syndrome_words(record));
}

/* The DEVX QP fails as a responder, so that we write no work request by hand. */
const char *try_devx(struct trial *trial)
{
	AUTO_FREE char *probes = read_value(MODULE_DEVICES "/%s/commands", trial->device);
	struct loopback *loop = &trial->loop;
	AUTO_DEVX_QP struct devx_qp qp = {};
	const char *problem;

	if (!equals(probes, "attached"))
		return intern_format("the companion cannot see DEVX commands (%s)",
				     probes ?: "none");
	problem = loopback_add(loop, 1) ?: devx_connect(&qp, loop, loop->qps[0]);
	problem = problem ?: loopback_run(loop, loop->qps[0], GOOD_WRITE, IBV_WC_SUCCESS);
	if (problem)
		return problem;
	judge_devx_record(trial,
			  await_record(trial, qp.qpn, loop->opened_at, KEY_PEER_QPN,
				       DRILL_PATIENCE_SECONDS),
			  loop->qps[0]->qp_num);
	problem = loopback_run(loop, loop->qps[0], WRITE_WITH_WRONG_KEY, IBV_WC_REM_ACCESS_ERR);
	if (!problem)
		judge_devx_query(trial, await_record(trial, qp.qpn, loop->opened_at, KEY_END_RQ_PSN,
						     DRILL_PATIENCE_SECONDS));
	return problem;
}
