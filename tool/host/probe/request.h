/* SPDX-License-Identifier: GPL-2.0 */
/* Tests a path over RDMA itself, with requests to connect that the peer's kernel rejects. */
#ifndef TOOL_HOST_PROBE_REQUEST_H
#define TOOL_HOST_PROBE_REQUEST_H

#include "host/probe/path.h"

struct request_result {
	unsigned int sent; /* 0 if something on this host stood in the way */
	unsigned int answered;
	bool unresolved; /* the peer, or the gateway to it, did not answer ARP */
};

/* For a process of its own, whose exit cleans up. Returns NULL, or why none could be sent. */
const char *request_over_path(const struct probe_path *path, const struct path_ends *ends,
			      struct request_result *result);

#endif
