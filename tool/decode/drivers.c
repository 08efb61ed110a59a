// SPDX-License-Identifier: GPL-2.0
#include "base/memory.h"
#include "decode/drivers.h"
#include "decode/status.h"

#define IRDMA_MAJOR_FLUSH 1

const struct topic bad_key_topic = {
	NULL,
	"memory key check failed",
	ROLE_CAUSE,
	"An operation named memory that its STag (the lkey or rkey) does not cover.",
	"status 10 or a TERMINATE, if the request was its own",
	{ { "the region was invalidated or freed while it was in use", CHECK_RECORD },
	  { "a range out of bounds, or a missing right: compare both ends' buffer sizes",
	    CHECK_MRS } }
};

static const struct topic adapter_error = {
	NULL,
	"adapter error",
	ROLE_CAUSE,
	"The adapter reported a fault in its own terms. Beyond the code's name, only the vendor "
	"can say what it means.",
	NULL,
	{ { "the other end may have seen more", CHECK_PEER_LOG },
	  { "a fault in the firmware or the driver", CHECK_FIRMWARE } }
};

const struct driver_code *driver_code(const struct driver_code *table, int64_t value)
{
	while (table->name && table->value != value)
		table++;
	return table->name ? table : NULL;
}

const struct topic *driver_code_topic(const struct driver_code *code)
{
	if (code && code->topic)
		return code->topic;
	return code && code->status ? status_topic(code->status) : &adapter_error;
}

const char *driver_of_device(const char *device)
{
	static const char *const drivers[] = { "mlx5", "mlx4",	"irdma", "bnxt_re", "qedr", "cxgb4",
					       "efa",  "erdma", "hns",	 "rxe",	    "siw" };
	size_t i;

	for (i = 0; i < ARRAY_SIZE(drivers); i++) {
		if (starts_with(device, drivers[i]))
			return drivers[i];
	}
	return NULL;
}

static const char *name_in(const struct driver_code *table, int64_t value)
{
	const struct driver_code *code = driver_code(table, value);

	return code ? code->name : NULL;
}

static const char *mlx5_vendor_name(int64_t code, int status)
{
	if (status == WC_REM_ABORT && code == 0x93)
		return "on-demand paging fault";
	if (status == WC_REM_ABORT && code == 0x99)
		return "named PSN by the vendor";
	return status == WC_FLUSH && code == 0x05 ? "a completion made up by the driver" : NULL;
}

/* Its two queues are numbered differently, so the status must tell which was meant. */
static const char *bnxt_vendor_name(int64_t value, int status)
{
	const struct driver_code *code = driver_code(bnxt_requester, value);

	if (!code || code->status != status)
		code = driver_code(bnxt_responder, value);
	return code && code->status == status ? code->name : NULL;
}

static const char *vendor_name(const char *driver, int64_t code, int status)
{
	if (equals(driver, "mlx5"))
		return mlx5_vendor_name(code, status);
	if (equals(driver, "irdma") && code >> 16 == IRDMA_MAJOR_FLUSH)
		return name_in(irdma_flushes, code & 0xffff);
	if (equals(driver, "bnxt_re"))
		return bnxt_vendor_name(code, status);
	if (equals(driver, "cxgb4"))
		return name_in(cxgb4_statuses, code);
	if (equals(driver, "efa"))
		return name_in(efa_statuses, code);
	return equals(driver, "erdma") ? name_in(erdma_errors, code) : NULL;
}

void describe_vendor_code(struct text *text, const char *driver, int64_t code, int status)
{
	const char *name = vendor_name(driver, code, status);

	text_add(text, "0x%02llx", (long long)code);
	if (name)
		text_add(text, " (%s)", name);
	else if (code)
		text_add(text,
			 driver ? " (no public meaning)" : " (raw; its meaning is the vendor's)");
}
