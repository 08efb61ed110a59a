/* SPDX-License-Identifier: GPL-2.0 */
/* What a line of a log says about its error, beyond the members of its observation. */
#ifndef TOOL_MODEL_LOG_LINE_H
#define TOOL_MODEL_LOG_LINE_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

/* The log reader cuts what it takes from a line to these sizes. */
#define LOG_NAME_SIZE 64
#define LOG_VENDOR_CODE_SIZE 128
#define LOG_DETAIL_SIZE 256
#define LOG_COPIES 8

enum line_kind {
	LINE_ERROR,
	LINE_EVIDENCE, /* no error, but it says something about its host, such as its adapters */
	LINE_DEATH, /* a launcher or the kernel says that a process has ended badly */
};

enum link_layer {
	LINK_LAYER_UNKNOWN,
	LINK_LAYER_INFINIBAND,
	LINK_LAYER_ETHERNET,
};

/* What is not known is NULL, or -1. */
struct log_line {
	enum line_kind kind;
	const char *file; /* lasts as long as the observation; NULL for standard input */
	uint64_t file_index; /* differs between two files, whatever their names */
	/* A sos report has the kernel's log in several forms. This numbers them, from 1. */
	unsigned int copy;
	uint64_t number;
	/* The number that names the error in an answer: a "status", an "event" or a "reason". */
	const char *code_kind;
	int64_t code;
	const char *detail;
	const char *vendor_code;
	const char *caveat; /* what is ambiguous, or misleading, about the line; a constant */
	const char
		*background; /* the detail of the latest LINE_EVIDENCE of this program and host */
	bool repeats_last; /* it only names another QP of the error before it */

	const char *job;
	int64_t rank; /* in the whole job */
	int64_t local_rank; /* on its host */
	int64_t task; /* srun's label, which is the rank unless the task is itself a launcher */
	int64_t gid_index;
	enum link_layer link_layer;
	const char *peer_host;
	const char *peer_device;
	int64_t peer_rank;

	/* Of a LINE_DEATH, whose host, pid and rank are those of the process that ended. */
	int64_t signal;
	int64_t exit_code;
	bool out_of_memory;
	bool node_failed; /* the launcher lost its host */
	bool cancelled; /* the whole job was, so it names no host */
};

static inline bool is_fault_signal(int64_t signal)
{
	return signal == SIGSEGV || signal == SIGBUS || signal == SIGILL || signal == SIGFPE;
}

#endif
