// SPDX-License-Identifier: GPL-2.0
#include <sys/utsname.h>

#include "base/file.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/paths.h"
#include "host/drill/trial.h"

/* A trial's rows are next to each other. The first also finds whether the counters are quiet. */
static const struct {
	const char *(*trial)(struct trial *trial);
	struct finding finding;
} rows[ASSUMPTIONS] = {
	[ASSUME_CLEAN_CLOSE] = { try_clean_close,
				 { "clean_close", "no counter of failures rises" } },
	[ASSUME_REQUESTER_SYNDROME] = { try_wrong_key,
					{ "requester_syndrome", "0x13 for a wrong rkey" } },
	[ASSUME_RESPONDER_SYNDROME] = { try_wrong_key,
					{ "responder_syndrome", "0x04 for a wrong rkey" } },
	[ASSUME_KEY_COUNTER] = { try_wrong_key, { "key_counter", "a rise for both ends" } },
	[ASSUME_RETRY_SYNDROME] = { try_silent_peer,
				    { "retry_syndrome", "0x15 when retries run out" } },
	[ASSUME_RETRY_COUNTER] = { try_silent_peer,
				   { "retry_counter", "a rise for the requester" } },
	[ASSUME_FOUND_RUNNING] = { try_silent_peer,
				   { "found_running", "a failed record before teardown" } },
	[ASSUME_LAST_WQE] = { try_shared_queue,
			      { "last_wqe", "the event, as a QP on an SRQ fails" } },
	[ASSUME_DEVX_RECORD] = { try_devx, { "devx_record", "its owner and its peer" } },
	[ASSUME_DEVX_QUERY] = { try_devx, { "devx_query", "failed, receive PSN above 0" } },
	[ASSUME_IDLE_FIELDS] = { try_stall, { "idle_fields", "sw = hw > 0, next = acked + 1" } },
	[ASSUME_STALL_FIELDS] = { try_stall, { "stall_fields", "sw > hw > 0, and no progress" } },
	[ASSUME_STALL_FOUND] = { try_stall, { "stall_found", "a stall, with no receive posted" } },
	[ASSUME_IDLE_NO_STALL] = { try_stall, { "idle_no_stall", "no stall on an idle QP" } },
	[ASSUME_QUERY_TIME] = { try_query_time, { "query_time", "under 1000 us", true } },
};

static const char *word_in(const char *path, const char *otherwise)
{
	AUTO_FREE char *value = read_value("%s", path);
	AUTO_FREE char *escaped = escape_string(value ?: otherwise);

	return intern(escaped);
}

static const char *device_fact(const char *device, const char *file)
{
	return word_in(intern_format("/sys/class/infiniband/%s/%s", device, file), "unknown");
}

/* Nothing here is a name, an address or a serial number. */
static void describe(const char *device, struct findings *findings)
{
	struct utsname system;

	uname(&system);
	findings->adapter = intern_format("%s, board %s, firmware %s, link layer %s",
					  device_fact(device, "hca_type"),
					  device_fact(device, "board_id"),
					  device_fact(device, "fw_ver"),
					  device_fact(device, "ports/1/link_layer"));
	findings->versions =
		intern_format("kernel %s %s, driver mlx5 %s, module %s, tool " VERSION,
			      system.release, system.machine,
			      word_in("/sys/module/mlx5_core/version", "of the kernel"),
			      word_in(MODULE_SYSFS "/version", "unknown"));
}

static const char *obstacle(const char *device)
{
	if (!starts_with(word_in(intern_format(MODULE_DEVICES "/%s/provider", device), ""),
			 "attached"))
		return "the device has no companion; see 'rdma-qperr doctor'";
	if (equals(word_in(MODULE_SYSFS "/parameters/query", ""), "0"))
		return "the module sends no commands, since query=0";
	return NULL;
}

void try_assumptions(const char *device, struct findings *findings)
{
	struct trial trial = { device, findings };
	const char *blocked = obstacle(device) ?: open_verbs(device, &trial.loop.verbs);
	const char *problem = blocked;
	enum assumption i;

	describe(device, findings);
	for (i = 0; i < ASSUMPTIONS; i++)
		findings->of[i] = rows[i].finding;
	for (i = 0; i < ASSUMPTIONS; i++) {
		if (!blocked && (!i || rows[i].trial != rows[i - 1].trial)) {
			problem = loopback_open(&trial.loop) ?: rows[i].trial(&trial);
			loopback_close(&trial.loop);
		}
		leave_unchecked(&trial, i, problem);
	}
	if (!blocked)
		ibv_close_device(trial.loop.verbs);
	records_free(&trial.records);
}
