/* SPDX-License-Identifier: GPL-2.0 */
/* What a line of a log says about its error, beyond the members of its observation. */
#ifndef TOOL_MODEL_LOG_LINE_H
#define TOOL_MODEL_LOG_LINE_H

#include <stdbool.h>
#include <stdint.h>

/* The log reader cuts what it takes from a line to these sizes. */
#define LOG_NAME_SIZE 64
#define LOG_VENDOR_CODE_SIZE 128
#define LOG_DETAIL_SIZE 256

/* What is not known is NULL. */
struct log_line {
	uint64_t number;
	/* The number that names the error in an answer: a "status", an "event" or a "reason". */
	const char *code_kind;
	int64_t code;
	const char *detail;
	const char *vendor_code;
	const char *caveat; /* what is ambiguous, or misleading, about the line; a constant */
	bool repeats_last; /* it only names another QP of the error before it */
};

#endif
