// SPDX-License-Identifier: GPL-2.0
/* Posting, waiting, and printing each error and event with its time on CLOCK_MONOTONIC. */
#include "fault.h"

#include <signal.h>
#include <stdio.h>
#include <time.h>

#define REQUEST_SIZE 256
#define BUSY_POLL_US 2000
#define IDLE_POLL_US 50000
#define EVENT_LAG_US 100000

static struct ibv_mr target;
static sigset_t signals;
static int outstanding, errors, events;
static bool device_died, owes_report;

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec + time.tv_nsec / 1e9;
}

void say(const char *word)
{
	printf("%s at %.6f\n", word, now());
}

void traffic_start(void)
{
	sigemptyset(&signals);
	sigaddset(&signals, SIGUSR1);
	sigaddset(&signals, SIGUSR2);
	sigprocmask(SIG_BLOCK, &signals, NULL);
}

/* For new connections: what a reset dropped will never complete. */
void traffic_aim(struct ibv_mr region)
{
	target = region;
	outstanding = 0;
}

/* One write on each pair that is not idle, which spoil() may change first. */
void post_on_all(spoil_fn *spoil)
{
	for (struct pair *pair = pairs; pair < pairs + options.pairs; pair++) {
		struct ibv_sge sge = { (uintptr_t)near.mr->addr, REQUEST_SIZE, near.mr->lkey };
		struct ibv_send_wr wr = {
			.sg_list = &sge,
			.num_sge = 1,
			.opcode = IBV_WR_RDMA_WRITE,
			.wr.rdma = { (uintptr_t)target.addr, target.rkey },
		};

		if (spoil)
			spoil(pair, &wr);
		if (pair->devx)
			devx_post(pair, &wr);
		else
			verbs_post(pair, &wr);
		outstanding++;
	}
}

static void report_events(struct end *end)
{
	struct ibv_async_event event;

	while (end->context && !ibv_get_async_event(end->context, &event)) {
		enum ibv_event_type type = event.event_type;
		bool of_qp = (type >= IBV_EVENT_QP_FATAL && type <= IBV_EVENT_PATH_MIG_ERR) ||
			     type == IBV_EVENT_QP_LAST_WQE_REACHED;

		printf("event %u at %.6f %s\n", of_qp ? event.element.qp->qp_num : 0, now(),
		       ibv_event_type_str(type));
		ibv_ack_async_event(&event);
		device_died |= type == IBV_EVENT_DEVICE_FATAL;
		events++;
	}
}

static bool report_completion(struct end *end)
{
	bool raw = end == &near && options.kind->made_by_devx;
	struct completion completion;

	if (!(raw ? devx_poll(&completion) : verbs_poll(end, &completion)))
		return false;
	if (completion.status) {
		printf("error %u at %.6f status %u vendor %#x\n", completion.qpn, now(),
		       completion.status, completion.vendor);
		errors++;
	}
	return true;
}

static void report_all(void)
{
	while (report_completion(&near))
		outstanding--;
	while (report_completion(&far))
		continue;
	report_events(&near);
	report_events(&far);
	if (owes_report && !outstanding) {
		say("completed");
		owes_report = false;
	}
}

/* Returns false if SIGUSR1 came. */
bool rest(int microseconds)
{
	struct timespec time = { microseconds / 1000000, microseconds % 1000000 * 1000L };
	int signal = sigtimedwait(&signals, NULL, &time);

	if (signal == SIGUSR2) {
		post_on_all(NULL);
		say("posted");
		owes_report = true;
	}
	return signal != SIGUSR1;
}

/* Returns whether a request succeeded on each pair. It gives up at SIGUSR1. */
bool round_trip(spoil_fn *spoil)
{
	int errors_before = errors;

	post_on_all(spoil);
	for (report_all(); outstanding; report_all())
		if (device_died || !rest(BUSY_POLL_US))
			return false;
	return errors == errors_before;
}

void report_until_signalled(void)
{
	while (rest(IDLE_POLL_US))
		report_all();
}

/* Events come later than completions. */
void report_the_rest(void)
{
	struct timespec lag = { .tv_nsec = EVENT_LAG_US * 1000L };

	if (errors || events)
		nanosleep(&lag, NULL);
	report_all();
}

/* Without polling the CQ. */
void await_event(void)
{
	int before = events;

	while (events == before && rest(BUSY_POLL_US))
		report_events(&near);
}
