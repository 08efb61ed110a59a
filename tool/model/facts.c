// SPDX-License-Identifier: GPL-2.0
#include "decode/timers.h"
#include "model/facts.h"

#define MAPPED_IPV4 "::ffff:"

bool has_failed(const struct record *record)
{
	return record_is(record, "status", "failed");
}

bool is_connect_failure(const struct record *record)
{
	return starts_with(record_get(record, "cause"), "cm_");
}

bool is_process(const struct record *record)
{
	return record_is(record, "owner_type", "process");
}

const char *origin_at(const struct record *record)
{
	static const char *const keys[] = { "failed_at",  "found_at",	   "teardown_at",
					    "created_at", "first_seen_at", NULL };
	const char *const *key, *value = NULL;

	for (key = keys; *key && !value; key++)
		value = record_get(record, *key);
	return value;
}

double origin_mono(const struct record *record)
{
	static const char *const keys[] = { "failed_mono", "found_mono", "teardown_mono", NULL };
	const char *const *key;

	for (key = keys; *key; key++) {
		if (record_get(record, *key))
			return record_seconds(record, *key);
	}
	return birth_mono(record);
}

double birth_mono(const struct record *record)
{
	return record_seconds(record, record_get(record, "created_mono") ? "created_mono" :
									   "first_seen_mono");
}

int status_of(const struct record *record)
{
	int64_t status = record_number(record, "wc_status");

	if (status < 0)
		status = record_number(record, "syndrome_status");
	return status > UINT8_MAX ? -1 : (int)status;
}

static const char *address_or_gid(const char *address, const char *gid)
{
	if (address)
		return address;
	return starts_with(gid, MAPPED_IPV4) && strchr(gid, '.') ? gid + strlen(MAPPED_IPV4) : gid;
}

const char *local_address(const struct record *record)
{
	return address_or_gid(record_get(record, "local_addr"), record_get(record, "local_gid"));
}

const char *peer_address(const struct record *record)
{
	return address_or_gid(record_get(record, "peer_addr"), record_get(record, "peer_gid"));
}

double retry_budget(const struct record *record)
{
	int64_t retries = record_number(record, "retry_cnt");

	if (retries < 0 || (retries == 7 && record_is(record, "driver", "rxe")))
		return 0;
	return ack_timeout_seconds(record_number(record, "timeout")) * ((double)retries + 1);
}
