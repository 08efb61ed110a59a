/* SPDX-License-Identifier: GPL-2.0 */
/* What locates an error: who printed it, and the two ends of its connection. */
#ifndef TOOL_INPUT_LOG_FACTS_H
#define TOOL_INPUT_LOG_FACTS_H

#include "input/log/pattern.h"
#include "model/log_line.h"

/* What is not known is empty, or -1. See struct log_line and struct endpoint. */
struct log_facts {
	int64_t pid;
	int64_t rank;
	int64_t local_rank;
	int64_t task;
	int64_t port;
	int64_t gid_index;
	int64_t local_lid;
	int64_t peer_lid;
	int64_t peer_qpn;
	int64_t peer_rank;
	int64_t signal;
	int64_t exit_code;
	enum link_layer link_layer;
	bool out_of_memory;
	bool node_failed;
	bool cancelled;
	char job[LOG_NAME_SIZE];
	char local_address[LOG_NAME_SIZE];
	char local_gid[LOG_NAME_SIZE];
	char peer_gid[LOG_NAME_SIZE];
	char peer_host[LOG_NAME_SIZE];
	char peer_device[LOG_NAME_SIZE];
};

/* By the start of @name: "IB", "InfiniBand", "RoCE" or "Ethernet". */
enum link_layer link_layer_named(const char *name);
void facts_clear(struct log_facts *facts);
/* Sets those that @match has captured. A GID in any notation becomes an IPv6 address. */
void facts_read(struct log_facts *facts, const struct match *match);
/* Sets those that only @more knows. */
void facts_fill(struct log_facts *facts, const struct log_facts *more);

#endif
