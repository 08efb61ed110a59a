// SPDX-License-Identifier: GPL-2.0
/* Prints every sign that either end is given. */
#include <poll.h>
#include <string.h>
#include <time.h>

#include "fault.h"

#define PATIENCE_SECONDS 150

bool has_cm_event(const struct end *end, enum rdma_cm_event_type type)
{
	return end->cm_events & 1U << type;
}

static void take_cm_event(struct rdma_cm_event *event)
{
	const struct rdma_conn_param *param = &event->param.conn;
	struct end *end = event->id == client.id ? &client : &server;
	bool carries_region = event->event == RDMA_CM_EVENT_CONNECT_REQUEST ||
			      (event->event == RDMA_CM_EVENT_ESTABLISHED && end == &client);

	if (event->event == RDMA_CM_EVENT_CONNECT_REQUEST)
		server.id = event->id;
	if (carries_region && param->private_data_len >= sizeof(end->peer))
		memcpy(&end->peer, param->private_data, sizeof(end->peer));
	end->cm_events |= 1U << event->event;
	report(end, "cm %s %d", rdma_event_str(event->event) + strlen("RDMA_CM_EVENT_"),
	       event->status);
	rdma_ack_cm_event(event);
}

static void poll_queues(struct end *end)
{
	struct ibv_async_event event;
	struct ibv_wc wc;

	if (!end->cq)
		return;
	while (!ibv_get_async_event(end->cq->context, &event)) {
		report(end, "event %d", event.event_type);
		end->events += event.event_type <= IBV_EVENT_QP_ACCESS_ERR;
		ibv_ack_async_event(&event);
	}
	while (!end->never_poll && ibv_poll_cq(end->cq, 1, &wc) > 0) {
		if (wc.status == IBV_WC_SUCCESS) {
			end->successes++;
		} else if (wc.status == IBV_WC_WR_FLUSH_ERR) {
			end->flushes++;
		} else {
			end->errors++;
			report(end, "wc %d", wc.status);
		}
	}
}

void watch_once(void)
{
	struct rdma_cm_event *event;

	while (!rdma_get_cm_event(channel, &event))
		take_cm_event(event);
	poll_queues(&client);
	poll_queues(&server);
}

void watch_until(struct end *end, bool (*done)(const struct end *end))
{
	struct pollfd events = { .fd = channel->fd, .events = POLLIN };
	time_t deadline = time(NULL) + PATIENCE_SECONDS;

	for (watch_once(); !done(end); watch_once()) {
		require(time(NULL) < deadline, "waiting for a sign");
		poll(&events, 1, 5);
	}
}
