// SPDX-License-Identifier: GPL-2.0
/* Follows each complaint back to its cause, and sorts the signs into incidents. */
#include <assert.h>
#include <stdlib.h>

#include "base/memory.h"
#include "diagnose/blame/inquiry.h"

/* How long an owner can take to notice that its peer has gone. */
#define NOTICE_SECONDS 120
/* A host's complaints within this time of its first may all be of one cause. */
#define ONE_WAVE_SECONDS 15
/* The signals of a cancelled job arrive within this time. */
#define ONE_MOMENT_SECONDS 0.5
/* A driver may fail its QPs just before it reports the port. */
#define PORT_EVENT_DELAY 2
#define INCIDENT_GAP_SECONDS 300
/* Among this many delays, one that is so many median deviations out is no delay. */
#define FEWEST_DELAYS 4
#define FAR_OUT 8
/* Of one host's signs around one time, no more are tried as a cause. */
#define MAX_TRIED 256

enum list {
	FAULTS,
	COMPLAINTS,
	THE_REST
};

static enum list list_of(const struct sign *sign)
{
	if (is_fault(sign) || sign->kind == SIGN_PORT_UP)
		return FAULTS;
	return is_complaint(sign) ? COMPLAINTS : THE_REST;
}

static int by_party(const void *left, const void *right)
{
	const struct sign *a = left, *b = right;

	if (a->who.party != b->who.party)
		return a->who.party->index < b->who.party->index ? -1 : 1;
	return (int)list_of(a) - (int)list_of(b) ?: compare_signs(a, b);
}

static void hand_out_signs(struct inquiry *inquiry)
{
	struct party *party, *peer;
	struct sign *sign;

	sort(inquiry->signs, inquiry->count, sizeof(*sign), by_party);
	for (sign = inquiry->signs; sign < inquiry->signs + inquiry->count; sign++) {
		party = sign->who.party;
		sign->leader = sign;
		if (list_of(sign) == FAULTS && !party->fault_count++)
			party->faults = sign;
		if (list_of(sign) == COMPLAINTS && !party->complaint_count++)
			party->complaints = sign;
		peer = sign->whom.party;
		if (is_complaint(sign) && peer) {
			peer->has_more_accusers |= peer->accuser && peer->accuser != party;
			peer->accuser = party;
		}
	}
}

/* How well @cause explains @sign: 0 for not at all. */
typedef int fitness(const struct sign *sign, const struct sign *cause);

static size_t first_from(const struct sign *list, size_t count, double time)
{
	size_t low = 0, middle;

	while (low < count) {
		middle = (low + count) / 2;
		if (list[middle].latest < time)
			low = middle + 1;
		else
			count = middle;
	}
	return low;
}

/* Tries those around its time, then those with no time, then the latest. The first best counts. */
static struct sign *best_of(const struct sign *sign, struct sign *list, size_t count, fitness *fit)
{
	double start = isfinite(sign->earliest) ? sign->earliest : sign->latest;
	size_t near = first_from(list, count, start - NOTICE_SECONDS - UNRELATED_CLOCKS);
	size_t untimed = first_from(list, count, INFINITY);
	const size_t ranges[][2] = { { near, untimed },
				     { untimed, count },
				     { near > MAX_TRIED ? near - MAX_TRIED : 0, near } };
	struct sign *best = NULL;
	int score, best_score = 0;
	size_t range, i;

	for (range = 0; range < ARRAY_SIZE(ranges); range++) {
		for (i = ranges[range][0]; i < ranges[range][1] && i < ranges[range][0] + MAX_TRIED;
		     i++) {
			score = &list[i] == sign ? 0 : fit(sign, &list[i]);
			if (score > best_score) {
				best = &list[i];
				best_score = score;
			}
		}
	}
	return best;
}

static bool is_same_job(const struct sign *a, const struct sign *b)
{
	return a->who.job && a->who.job == b->who.job;
}

/* A launcher's log may have another name for the job than the module's record. */
static bool is_other_job(const struct sign *a, const struct sign *b)
{
	return a->who.job && b->who.job && a->who.job != b->who.job && a->from_log == b->from_log;
}

static bool is_near(const struct sign *sign, const struct sign *cause, double lateness)
{
	double doubt = clock_doubt(sign, cause);

	return cause->earliest <= sign->latest + doubt + lateness &&
	       cause->latest >= sign->earliest - doubt - NOTICE_SECONDS;
}

/* 2 if the times fit, and 1 if they do not but more ties the two than their clocks can undo. */
static int timing(const struct sign *sign, const struct sign *cause, double lateness)
{
	if (is_near(sign, cause, lateness))
		return 2;
	if (sign->is_paired && is_one_process(&sign->whom, &cause->who) && !is_complaint(cause) &&
	    !is_surely_before(sign, cause))
		return 1;
	return clock_doubt(sign, cause) >= UNRELATED_CLOCKS &&
	       sign->who.party != cause->who.party &&
	       (is_same_job(sign, cause) ||
		(sign->is_paired && is_one_process(&sign->whom, &cause->who)));
}

static bool may_be_same_port(const struct actor *a, const struct sign *fault)
{
	const struct actor *b = &fault->who;

	return (!a->device || !b->device || a->device == b->device) &&
	       (fault->kind >= SIGN_DEVICE_FAULT || a->port < 0 || b->port < 0 ||
		a->port == b->port);
}

/* A port that was back for longer than a QP retries is not to blame. */
static bool had_recovered(const struct sign *sign, const struct sign *fault)
{
	const struct party *party = fault->who.party;
	const struct sign *next = fault + 1, *end = party->faults + party->fault_count;

	for (; fault->kind == SIGN_PORT_FAULT && next < end && next < fault + MAX_TRIED; next++) {
		if (next->kind == SIGN_PORT_UP && may_be_same_port(&next->who, fault))
			return next->latest + (sign->retry_seconds ?: NOTICE_SECONDS / 2.0) +
				       (sign->who.party == party ? 0 : PORT_EVENT_DELAY) <
			       sign->earliest;
	}
	return false;
}

static int own_port_fit(const struct sign *sign, const struct sign *fault)
{
	return is_host_fault(fault) && may_be_same_port(&sign->who, fault) &&
	       is_near(sign, fault, PORT_EVENT_DELAY) && !had_recovered(sign, fault);
}

/* A process that ends after an error, its own or a sibling's, was brought down by it. */
static int forerunner_fit(const struct sign *end, const struct sign *error)
{
	bool is_before = is_surely_before(error, end) ||
			 (is_earlier_line(error, end) &&
			  (end->kind < SIGN_KILLED || end->kind == SIGN_ABORTED));

	if (error->of_kernel || is_other_job(end, error) || !is_near(end, error, 0) ||
	    is_plain_end(error) || error->kind == SIGN_PORT_UP || is_host_fault(error))
		return 0;
	if (is_one_process(&end->who, &error->who))
		return 2;
	if (!is_plain_end(end))
		return 0;
	return is_before ||
	       (end->kind != SIGN_KILLED && may_be_one_process(&end->who, &error->who));
}

/* With no clock between them, a process complains before it dies. With one, it is checked. */
static int own_complaint_fit(const struct sign *fault, const struct sign *complaint)
{
	if (fault->kind == SIGN_OUT_OF_MEMORY ||
	    (fault->kind == SIGN_OWN_ERROR && !is_surely_before(complaint, fault)))
		return 0;
	return forerunner_fit(fault, complaint) * (2 + !is_about_stranger(complaint));
}

static int own_fault_fit(const struct sign *sign, const struct sign *fault)
{
	if (is_plain_end(sign))
		return forerunner_fit(sign, fault);
	return fault->kind == SIGN_OWN_ERROR && sign->kind != SIGN_OWN_ERROR &&
	       is_one_process(&sign->who, &fault->who) && is_near(sign, fault, 0) &&
	       (!is_complaint(sign) || is_surely_before(fault, sign));
}

/* Of plain ends, that which no launcher brings about. Of complaints, one within the job. */
static int preference(const struct sign *sign, const struct sign *cause)
{
	if (is_plain_end(cause))
		return (int)cause->kind;
	return is_complaint(cause) && !is_about_stranger(cause);
}

/* The peer's faults come before its complaints, and those before an end that may be an effect. */
static int peer_fit(const struct sign *sign, const struct sign *cause)
{
	bool is_mutual = is_complaint(cause) && cause->whom.party == sign->who.party;
	int time = timing(sign, cause, is_complaint(cause) ? NOTICE_SECONDS : 0), kind;

	/* A launcher's TERM, with no time, may well have come after the complaint. */
	if (!time || cause->kind == SIGN_PORT_UP ||
	    (cause->kind == SIGN_TERMINATED && cause->from_launcher &&
	     !is_earlier_line(cause, sign)))
		return 0;
	if (is_host_fault(cause)) {
		if (!may_be_same_port(&sign->whom, cause) || had_recovered(sign, cause))
			return 0;
		kind = 4;
	} else {
		if (is_other_job(sign, cause) || !may_be_one_process(&sign->whom, &cause->who) ||
		    (sign->whom.pid < 0 && is_one_process(&sign->who, &cause->who)) ||
		    ((sign->of_kernel || cause->of_kernel) && !is_mutual &&
		     !(sign->of_kernel && is_fault(cause) && sign->whom.pid >= 0)))
			return 0;
		kind = is_complaint(cause) ? 2 : is_plain_end(cause) ? 1 : 3;
	}
	return time * 1000 + (is_host_fault(cause) || is_same_job(sign, cause)) * 100 + kind * 10 +
	       preference(sign, cause);
}

static int mutual_fit(const struct sign *sign, const struct sign *other)
{
	return other->whom.party == sign->who.party && !is_other_job(sign, other) &&
	       (!is_timed(other) || !is_timed(sign->cause) ||
		fabs(other->latest - sign->cause->latest) <= ONE_WAVE_SECONDS);
}

/* An end with no time may seem to follow from any error that its host ever had. */
static bool is_loose_end(const struct sign *sign)
{
	return is_plain_end(sign) && !is_timed(sign) &&
	       !is_one_process(&sign->who, &sign->cause->who);
}

static struct sign *cause_at_peer(const struct sign *sign)
{
	const struct party *peer = sign->whom.party;
	struct sign *fault = best_of(sign, peer->faults, peer->fault_count, peer_fit);
	struct sign *complaint = best_of(sign, peer->complaints, peer->complaint_count, peer_fit);

	if (!complaint && fault && fault->cause && is_loose_end(fault) &&
	    !is_near(sign, fault->cause, 0))
		return NULL;
	if (!fault || !complaint)
		return fault ?: complaint;
	/* A sibling's complaint may be of this very death. */
	if (is_plain_end(fault) && !fault->cause && fault->kind >= SIGN_KILLED)
		return fault;
	/* Where nothing ties us to the faulty process, another that gave up in time will do. */
	if (fault->kind == SIGN_OWN_ERROR && !is_same_job(sign, fault) && !sign->is_paired &&
	    !may_be_one_process(&fault->who, &complaint->who) && is_timed(complaint) &&
	    (complaint->latest < sign->latest || complaint->latest < fault->latest) &&
	    complaint->whom.party != peer)
		return complaint;
	return peer_fit(sign, fault) > peer_fit(sign, complaint) ? fault : complaint;
}

static int own_death_fit(const struct sign *sign, const struct sign *end)
{
	return (end->kind == SIGN_TERMINATED || end->kind == SIGN_KILLED) &&
	       is_one_process(&sign->who, &end->who) &&
	       !(end->earliest > sign->latest - sign->retry_seconds + ONE_MOMENT_SECONDS);
}

static void explain_fault(struct sign *sign)
{
	const struct party *party = sign->who.party;
	struct sign *fault, *complaint;

	if (!is_fault(sign) || is_host_fault(sign))
		return;
	fault = best_of(sign, party->faults, party->fault_count, own_fault_fit);
	complaint = best_of(sign, party->complaints, party->complaint_count, own_complaint_fit);
	sign->cause = fault && is_one_process(&sign->who, &fault->who) ? fault : complaint ?: fault;
}

static void explain_complaint(struct sign *sign)
{
	const struct party *party = sign->who.party, *peer = sign->whom.party;
	struct sign *cause = best_of(sign, party->faults, party->fault_count, own_port_fit);

	cause = cause ?: best_of(sign, party->faults, party->fault_count, own_fault_fit);
	sign->cause = cause ?: peer ? cause_at_peer(sign) : NULL;
	if (sign->cause)
		sign->cause->has_effect = true;
	if (cause || !sign->cause)
		return;
	cause = sign->cause;
	sign->is_mutual = is_complaint(sign) && is_complaint(cause) &&
			  best_of(sign, peer->complaints, peer->complaint_count, mutual_fit);
	if (!is_complaint(sign))
		return;
	if (!cause->victim || compare_signs(sign, cause->victim) < 0)
		cause->victim = sign;
	cause->has_survivor |= !best_of(sign, party->faults, party->fault_count, own_death_fit);
}

static bool passes_on(const struct sign *sign)
{
	return is_complaint(sign) && sign->cause && is_complaint(sign->cause) && !sign->is_mutual &&
	       is_timed(sign) && is_timed(sign->cause);
}

static double median_of(double *values, size_t count)
{
	sort(values, count, sizeof(*values), compare_doubles);
	return values[count / 2];
}

/*
 * A peer that complained only afterwards was alive, and is no cause. How far the delays between
 * all other victims scatter shows what the clocks can tell.
 */
static void cut_backward_links(struct inquiry *inquiry)
{
	AUTO_FREE double *delays = allocate(inquiry->count, sizeof(*delays));
	struct sign *sign, *end = inquiry->signs + inquiry->count;
	double usual, least = -INFINITY;
	size_t i, count = 0;

	for (sign = inquiry->signs; sign < end; sign++) {
		if (passes_on(sign))
			delays[count++] = sign->latest - sign->cause->latest;
	}
	if (count >= FEWEST_DELAYS) {
		usual = median_of(delays, count);
		for (i = 0; i < count; i++)
			delays[i] = fabs(delays[i] - usual);
		least = fmin(usual - FAR_OUT * median_of(delays, count), -ONE_WAVE_SECONDS);
	}
	for (sign = inquiry->signs; sign < end; sign++) {
		if (passes_on(sign) &&
		    (sign->latest - sign->cause->latest < least ||
		     sign->latest + clock_doubt(sign, sign->cause) + ONE_WAVE_SECONDS <
			     sign->cause->earliest)) {
			sign->cause = NULL;
			sign->peer_outlived = true;
		}
	}
}

/* A circle is cut at a fault, or else where the cause came longest after its effect. */
static double weakness_of_link(const struct sign *sign)
{
	assert(sign->cause);
	if (is_fault(sign))
		return is_one_process(&sign->who, &sign->cause->who) && is_plain_end(sign) ?
			       -INFINITY :
			       INFINITY;
	return is_timed(sign) && is_timed(sign->cause) ? sign->cause->latest - sign->latest : 0;
}

static void cut_circle(struct sign *start)
{
	struct sign *sign = start, *weakest = start;
	unsigned int length = 0;

	do {
		if (weakness_of_link(sign) > weakness_of_link(weakest))
			weakest = sign;
		length += is_complaint(sign);
		sign = sign->cause;
	} while (sign != start);
	weakest->cause = NULL;
	weakest->circle = length;
}

static void find_roots(struct inquiry *inquiry)
{
	AUTO_FREE struct sign **walked_from = allocate(inquiry->count, sizeof(void *));
	AUTO_FREE struct sign **path = allocate(inquiry->count, sizeof(void *));
	struct sign *start, *sign, *all = inquiry->signs;
	size_t length;

	for (start = all; start < all + inquiry->count; start++) {
		for (sign = start; sign && !walked_from[sign - all]; sign = sign->cause)
			walked_from[sign - all] = start;
		if (sign && walked_from[sign - all] == start)
			cut_circle(sign);
	}
	for (start = all; start < all + inquiry->count; start++) {
		for (length = 0, sign = start; sign && !sign->root; sign = sign->cause)
			path[length++] = sign;
		while (length--) {
			sign = path[length];
			sign->root = sign->cause ? sign->cause->root : sign;
			sign->depth = sign->cause ? sign->cause->depth + is_complaint(sign) : 0;
		}
	}
}

static struct sign *leader_of(struct sign *sign)
{
	for (; sign->leader != sign; sign = sign->leader)
		sign->leader = sign->leader->leader;
	return sign;
}

static void join(struct sign *a, struct sign *b)
{
	a = leader_of(a);
	b = leader_of(b);
	(a < b ? b : a)->leader = a < b ? a : b;
}

/* Signs with one key, each soon after the last, are one incident. NULL is no key. */
typedef const void *incident_key(const struct sign *sign);

static const void *by_job(const struct sign *sign)
{
	return sign->who.job;
}

static const void *by_target(const struct sign *sign)
{
	return is_complaint(sign) && !sign->cause ? sign->whom.party : NULL;
}

static const void *by_complainer(const struct sign *sign)
{
	return (is_complaint(sign) && !sign->cause) || is_host_fault(sign) ? sign->who.party : NULL;
}

/* A record and a launcher's log tell of one death. */
static const void *by_death(const struct sign *sign)
{
	if (!is_fault(sign) || !sign->who.rank)
		return NULL;
	return intern_format("%zu %s %d", sign->who.party->index, sign->who.rank, sign->kind);
}

/* A switch takes many ports with it. */
static const void *by_dead_port(const struct sign *sign)
{
	return sign->kind == SIGN_PORT_FAULT ? "port" : NULL;
}

/* Where nothing names a job, what fails together is taken for one. */
static const void *by_lack_of_job(const struct sign *sign)
{
	if ((is_host_fault(sign) && !sign->from_launcher) || sign->kind == SIGN_PORT_UP)
		return NULL;
	if (sign->of_kernel)
		return "kernel";
	return !sign->who.job || sign->from_launcher ? "process" : NULL;
}

static int by_time(const void *a, const void *b)
{
	return compare_signs(*(struct sign *const *)a, *(struct sign *const *)b);
}

/* The signs with one key that follow each other closely. */
struct run {
	struct sign *last, *best; /* @best is of the longest run so far */
	size_t length, best_length;
};

/* Those with no time belong with the most others. */
static void extend_run(struct run *run, struct sign *sign)
{
	if (!is_timed(sign) && run->best) {
		join(run->best, sign);
		return;
	}
	if (run->last && sign->earliest - run->last->latest <= INCIDENT_GAP_SECONDS)
		join(run->last, sign);
	else
		run->length = 0;
	run->last = sign;
	if (++run->length >= run->best_length) {
		run->best = sign;
		run->best_length = run->length;
	}
}

static void join_by(struct sign **in_order, size_t count, incident_key *key_of)
{
	AUTO_FREE struct run *runs = allocate(count, sizeof(*runs));
	AUTO_MAP struct map keys = {};
	size_t i;

	for (i = 0; i < count; i++) {
		AUTO_FREE char *key = format_string("%p", key_of(in_order[i]));

		if (key_of(in_order[i]))
			extend_run(&runs[map_add(&keys, key)->index], in_order[i]);
	}
}

static void find_incidents_of_signs(struct inquiry *inquiry)
{
	static incident_key *const keys[] = { by_job,	     by_death,	   by_target,
					      by_complainer, by_dead_port, by_lack_of_job };
	AUTO_FREE struct sign **in_order = allocate(inquiry->count, sizeof(void *));
	size_t i;

	for (i = 0; i < inquiry->count; i++) {
		in_order[i] = &inquiry->signs[i];
		if (in_order[i]->cause && !is_loose_end(in_order[i]))
			join(in_order[i], in_order[i]->cause);
	}
	sort(in_order, inquiry->count, sizeof(void *), by_time);
	for (i = 0; i < ARRAY_SIZE(keys); i++)
		join_by(in_order, inquiry->count, keys[i]);
	for (i = 0; i < inquiry->count; i++)
		inquiry->signs[i].leader = leader_of(&inquiry->signs[i]);
}

void link_signs(struct inquiry *inquiry)
{
	size_t i;

	hand_out_signs(inquiry);
	for (i = 0; i < inquiry->count; i++)
		explain_fault(&inquiry->signs[i]);
	for (i = 0; i < inquiry->count; i++) {
		if (list_of(&inquiry->signs[i]) != FAULTS)
			explain_complaint(&inquiry->signs[i]);
	}
	cut_backward_links(inquiry);
	find_roots(inquiry);
	find_incidents_of_signs(inquiry);
}
