/* SPDX-License-Identifier: GPL-2.0 */
/* The way from one of our ports to a peer, as a probe must follow it. */
#ifndef TOOL_HOST_PROBE_PATH_H
#define TOOL_HOST_PROBE_PATH_H

#include "host/network.h"
#include "host/rdma_ports.h"
#include "model/record.h"

/* Its strings are interned. What is not known is NULL, or 0. */
struct probe_path {
	struct rdma_port port;
	const char *local;
	const char *peer;
	const char *interface;
	uint64_t netns; /* an inode; 0 for our own */
	int64_t pid; /* a process that may still be in that namespace */
	uint8_t traffic_class;
	bool is_roce;
	bool follows_routes; /* siw's TCP sockets are tied to no interface */
	int64_t mtu; /* the QP's */
	const char *problem; /* why it cannot be probed */
};

struct probe_path path_of_record(const struct record *record);
/* From that port's address that is nearest to @peer. */
struct probe_path path_from_port(const struct rdma_port *port, const char *peer);
/* The same for paths that one probe serves. It is interned. */
const char *path_key(const struct probe_path *path);

struct path_ends {
	union socket_address local;
	union socket_address peer;
	char interface[IF_NAMESIZE];
};

/* Moves this process into the path's namespace for good. Returns NULL, or what went wrong. */
const char *enter_path(const struct probe_path *path, struct path_ends *ends);

#endif
