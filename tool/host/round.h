/* SPDX-License-Identifier: GPL-2.0 */
/* Has the module ask every working QP for its state. What it finds goes into the records. */
#ifndef TOOL_HOST_ROUND_H
#define TOOL_HOST_ROUND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Of one device. Its strings last until the program ends. */
struct round {
	const char *device;
	const char *problem; /* if it did not finish, and then it has no counts */
	const char *blind_spot; /* QPs that have no record, and so are in neither count */
	unsigned int asked;
	unsigned int unasked;

	bool running;
	int64_t answers;
	double answered_at;
};

/* On all the devices that match @pattern, which may be NULL, side by side. The caller frees it. */
struct round *make_rounds(const char *pattern, size_t *count);

#endif
