// SPDX-License-Identifier: GPL-2.0
/* The responders: in this process, or in a child that can be killed. */
#include "fault.h"

#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

static pid_t child;
static int channel;

static void tell(const void *data, ssize_t size)
{
	need(write(channel, data, size) == size, "write");
}

static void hear(void *data, ssize_t size)
{
	need(read(channel, data, size) == size, "read");
}

static void open_far_end(void)
{
	end_open(&far, options.peer_device, 2 * options.pairs, options.kind->transport == DC);
}

/* Makes a responder for the requester at that address, and answers with its own. */
static struct ibv_qp *respond(struct address *address)
{
	struct ibv_qp *qp;

	if (options.kind->transport == DC) {
		qp = verbs_dc_target(&far);
	} else {
		qp = verbs_create(&far, RC);
		verbs_connect(qp, RC, *address);
	}
	*address = (struct address){ qp->qp_num, far.lid };
	return qp;
}

static void serve_as_child(void)
{
	struct address address;

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	open_far_end();
	for (int i = 0; i < options.pairs + options.idle_pairs; i++) {
		hear(&address, sizeof(address));
		respond(&address);
		tell(&address, sizeof(address));
	}
	/* The kernel destroys a dead process's objects newest first. */
	if (fault_is("killed-key-first"))
		end_register(&far);
	tell(far.mr, sizeof(*far.mr));
	while (true)
		pause();
}

/* Before this process opens a device, so that the child holds none of its files. */
void peer_start(void)
{
	int ends[2];

	if (!fault_is("killed") && !fault_is("killed-key-first"))
		return;
	need(!socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) && (child = fork()) >= 0, "fork");
	channel = ends[!child];
	close(ends[!!child]);
	if (!child)
		serve_as_child();
}

/* Sets pair->peer. */
void peer_answer(struct pair *pair)
{
	pair->peer = (struct address){ pair->qpn, near.lid };
	if (child) {
		tell(&pair->peer, sizeof(pair->peer));
		hear(&pair->peer, sizeof(pair->peer));
	} else if (!options.own_peer) {
		if (!far.context)
			open_far_end();
		pair->responder = respond(&pair->peer);
	}
}

void peer_forget(struct pair *pair)
{
	if (pair->responder)
		ibv_destroy_qp(pair->responder);
	pair->responder = NULL;
}

/* Where requests write. Call it once every pair has its answer. */
struct ibv_mr peer_region(void)
{
	struct end *end = options.own_peer ? &near : &far;
	struct ibv_mr region;

	if (child) {
		hear(&region, sizeof(region));
		return region;
	}
	if (!end->mr)
		end_register(end);
	return *end->mr;
}

void peer_kill(void)
{
	kill(child, SIGKILL);
	child = 0;
}
