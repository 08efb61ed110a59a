/* SPDX-License-Identifier: GPL-2.0 */
/* The drivers' own codes, by the names in their headers. One's table never serves another. */
#ifndef TOOL_DECODE_DRIVERS_H
#define TOOL_DECODE_DRIVERS_H

#include "decode/error_info.h"

struct driver_code {
	uint32_t value;
	const char *name;
	/* What it amounts to, where the driver or its header says so. */
	int status;
	const struct topic *topic;
};

extern const struct topic bad_key_topic;

/* Each ends with an empty row. */
extern const struct driver_code irdma_events[], irdma_flushes[];
extern const struct driver_code bnxt_commands[], bnxt_requester[], bnxt_responder[];
extern const struct driver_code cxgb4_statuses[], efa_statuses[], hns_statuses[], erdma_errors[];

/* NULL if the table lacks it. */
const struct driver_code *driver_code(const struct driver_code *table, int64_t value);
/* Never NULL, even if @code is. */
const struct topic *driver_code_topic(const struct driver_code *code);

/* The driver that a device's name gives away, such as "mlx5" for mlx5_0; or NULL. */
const char *driver_of_device(const char *device);
/* "0x..", and what is publicly known of that vendor_err on @driver, which may be NULL. */
void describe_vendor_code(struct text *text, const char *driver, int64_t code, int status);

#endif
