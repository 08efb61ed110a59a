// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "base/memory.h"
#include "decode/status.h"
#include "model/driver_evidence.h"
#include "model/facts.h"

/* How long the owners' teardown can keep a removal from reaching the QP. */
#define REMOVAL_SECONDS 30

static bool has_only_event(const struct record *record, const char *cause)
{
	return record_is(record, KEY_CAUSE, cause) && status_of(record) <= 0 &&
	       !record_get(record, KEY_TERMINATE);
}

static enum evidence on_bnxt_re(const struct record *record, enum evidence usual)
{
	bool has_code = record_get(record, KEY_ADAPTER_CODE);

	if (has_only_event(record, "event_qp_access_err"))
		return has_code ? NO_EVIDENCE : CATCH_ALL_EVENT;
	if (has_only_event(record, "event_qp_fatal") && !has_code &&
	    record_event(record, "device_removed", REMOVAL_SECONDS))
		return FAILED_WITH_DEVICE;
	return usual;
}

/* It gives one event and one status for an lkey, and for an rkey at the responder. */
static enum evidence on_irdma(const struct record *record, enum evidence usual)
{
	if (has_only_event(record, "event_qp_access_err") || usual == LKEY_REFUSED)
		return SOME_KEY_REFUSED;
	if (has_only_event(record, "event_qp_fatal") && !record_get(record, KEY_ADAPTER_CODE))
		return CATCH_ALL_EVENT;
	return usual;
}

/* Its status 19 is also a missing receive, a bad CRC and any error in the peer's protocol. */
static enum evidence on_cxgb4(const struct record *record, enum evidence usual)
{
	if (has_only_event(record, "event_qp_access_err"))
		return SOME_KEY_REFUSED;
	/* A key's bounds give status 1 too. */
	if (usual == MESSAGE_TOO_LONG)
		return WE_REFUSED_REQUEST;
	if (usual == DEVICE_FAILED && !record_is(record, KEY_CAUSE, "event_device_fatal"))
		return NO_EVIDENCE;
	return usual;
}

static enum evidence on_mlx5(const struct record *record, enum evidence usual)
{
	int64_t vendor_syndrome = record_number(record, KEY_VENDOR_SYNDROME);

	/* Only the companion can tell a fault from a planned reset. */
	if (record_is(record, KEY_CAUSE, "event_device_fatal") &&
	    !record_get(record, KEY_DEVICE_FAULTY))
		return DEVICE_FAILED_OR_WAS_RESET;
	/* A responder that refuses an rkey has the syndrome of a bad lkey, but no completion. */
	if (usual == LKEY_REFUSED && !record_get(record, KEY_WC_STATUS) &&
	    (record_event(record, "event_qp_access_err", INFINITY) || vendor_syndrome == 0x3a ||
	     vendor_syndrome == 0x3b || record_is(record, KEY_CAUSE, "event_qp_access_err")))
		return WE_REFUSED_RKEY;
	return usual;
}

/* It routes each packet itself, and gives status 2 if it cannot. */
static enum evidence on_rxe(const struct record *record, enum evidence usual)
{
	return usual == BAD_REQUEST ? COULD_NOT_SEND : usual;
}

enum evidence evidence_on_driver(const struct record *record, enum evidence usual)
{
	static const struct {
		const char *driver;
		enum evidence (*read)(const struct record *record, enum evidence usual);
	} readers[] = {
		{ "bnxt_re", on_bnxt_re }, { "irdma", on_irdma }, { "cxgb4", on_cxgb4 },
		{ "mlx5", on_mlx5 },	   { "rxe", on_rxe },
	};
	size_t i;

	for (i = 0; i < ARRAY_SIZE(readers); i++) {
		if (record_is(record, KEY_DRIVER, readers[i].driver))
			return readers[i].read(record, usual);
	}
	return usual;
}
