/* SPDX-License-Identifier: GPL-2.0 */
/* The hosts in some logs: their addresses, and what befell them that their peers would feel. */
#ifndef TOOL_DIAGNOSE_LOG_HOSTS_H
#define TOOL_DIAGNOSE_LOG_HOSTS_H

#include "base/map.h"
#include "base/text.h"
#include "model/log_line.h"
#include "model/observation.h"

/* How an error bears on others. */
enum bearing {
	BEARING_NONE,
	BEARING_TIMEOUT, /* the peer went silent, so this may be a victim */
	BEARING_PORT_UP,
	/* These silence a host or a process. */
	BEARING_PORT_DOWN,
	BEARING_DEVICE_FAULT,
	BEARING_CQ_ERROR,
	BEARING_DEATH,
};

/* Seconds since boot can be compared only on one host. */
struct moment {
	struct interval when;
	const struct log_host *host; /* NULL if unknown */
	uint64_t file_index;
};

#define MAX_HOST_FAULTS 8

struct host_fault {
	enum bearing bearing;
	size_t group; /* its index in struct error_groups */
	struct moment began;
	struct moment ended; /* a port came up again; with no clock if it did not */
	char device[LOG_NAME_SIZE];
	int64_t rank;
	bool needs_order; /* launchers do the same to the victims, afterwards */
};

struct log_host {
	const char *name;
	size_t index;
	unsigned int address_count;
	struct host_fault *faults; /* the latest ones */
	size_t fault_count;
};

/* Zeroed, it is empty. */
struct log_hosts {
	struct map by_name; /* in lower case, and without the domain */
	struct map by_address; /* with GIDs, "LID N" and "rank N"; NULL if two hosts have it */
};

/* Returns the observation's host, or NULL if it names none. */
struct log_host *log_hosts_note(struct log_hosts *hosts, const struct observation *observation);
/* By any name or address. NULL if the logs do not say. */
const struct log_host *log_hosts_find(const struct log_hosts *hosts, const char *name);
void log_hosts_free(struct log_hosts *hosts);
/* Does nothing if the observation is no such fault. */
void log_host_add_fault(struct log_host *host, const struct observation *observation, size_t group,
			const struct moment *moment);

enum bearing bearing_of(const struct observation *observation);
/* With or without its domain. */
bool is_same_host(const char *a, const char *b);
/* A GID of RoCE over IPv4 as its address, and anything else as it is. */
const char *gid_as_address(const char *gid);
bool can_compare(const struct moment *a, const struct moment *b);
/* False unless both have times, and those do not overlap. */
bool is_before(const struct moment *a, const struct moment *b);

#endif
