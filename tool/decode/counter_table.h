/* SPDX-License-Identifier: GPL-2.0 */
/* What a port's counters mean. One that has no row says nothing about a fault by rising. */
#ifndef TOOL_DECODE_COUNTER_TABLE_H
#define TOOL_DECODE_COUNTER_TABLE_H

#include <stdbool.h>
#include <stdint.h>

enum counter_kind {
	COUNTS_OTHER, /* worth showing, and no evidence by itself */
	COUNTS_CORRUPTION, /* packets that our link damaged */
	COUNTS_BAD_SIGNAL, /* the same for symbols, which a link that goes down damages too */
	COUNTS_FLAPS,
	COUNTS_CONGESTION, /* the network held us up */
	COUNTS_SLOW_RECEIVER, /* we held the network up */
	COUNTS_LOSS, /* packets that were missing or out of sequence */
	COUNTS_ACK_TIMEOUTS,
	COUNTS_RNR,
	COUNTER_KINDS
};

enum counter_place {
	IN_COUNTERS, /* the port's counters/, which InfiniBand's specification defines */
	IN_HW_COUNTERS, /* the port's hw_counters/, which each driver names */
	IN_ETHTOOL, /* "ethtool -S" of the port's interfaces */
	IN_INTERFACE, /* their folders in sysfs */
};

struct counter_row {
	const char *name; /* a shell pattern */
	enum counter_kind kind;
	uint64_t limit; /* a rise of this much in two minutes is more than a healthy port shows */
	unsigned int bits; /* if it stops at its maximum */
};

/* The row of a counter that is read there, on whichever driver; or NULL. */
const struct counter_row *counter_in(enum counter_place place, const char *name);
/* What the name means on a port of @driver, which may be NULL; or NULL. */
const struct counter_row *counter_on(const char *driver, const char *name);
bool counter_is_full(const struct counter_row *row, uint64_t value);
bool exceeds_limit(const struct counter_row *row, uint64_t rise, double seconds);
/* As a record's "counter_quiet" has it. */
const char *counter_kind_name(enum counter_kind kind);

#endif
