// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "collect/store.h"
#include "commands/command.h"
#include "decode/drivers.h"
#include "host/baseline.h"
#include "host/load_problem.h"
#include "host/openibd.h"
#include "host/storage.h"
#include "host/udev.h"
#include "input/live.h"
#include "report/checks.h"

#define MIN_FREE_BYTES (16 << 20)
#define MAX_BASELINE_AGE 600
#define UNIT_FOLDERS "{/etc,/run,/usr/local/lib,/usr/lib,/lib}/"

static void check_device(json *checks, const char *counters, const char *device, const char *driver)
{
	AUTO_FREE char *key = format_string(MODULE_DEVICES "/%s/provider: attached", device);
	const struct driver *row = driver_named(driver);
	bool has_companion = strstr(counters, key);

	if (row->companion && !has_companion)
		add_check(checks, "companion", BROKEN, "%s has none; run 'modprobe %s'", device,
			  row->companion);
	else if (has_companion)
		add_check(checks, "companion", FINE, "%s has its companion", device);
	add_check(checks, "device", NOTEWORTHY, "%s (%s): %s", device, driver,
		  driver_blind_spots(row, has_companion));
}

static bool counts_a_loss(const char *name)
{
	return ends_with(name, "_lost") || equals(name, "unrecorded") ||
	       equals(name, "probes_missed") || equals(name, "failed_dropped");
}

static void check_counters(json *checks, const char *counters)
{
	AUTO_TEXT struct text losses = {}, broken = {};
	AUTO_FREE char *lines = copy_string(counters);
	char *line, *value, *cursor = lines;
	unsigned int devices = 0;

	while ((line = next_line(&cursor)) && (value = strstr(line, ": "))) {
		AUTO_FREE char *folder = path_component(line, 3);
		const char *name;

		*value = '\0';
		value += 2;
		name = last_component(line);
		if (starts_with(value, "failed: ") && strcmp(name, "provider") != 0)
			text_join(&broken, "; ", "%s/%s %s", folder, name, value);
		else if (counts_a_loss(name) && !equals(value, "0"))
			text_join(&losses, ", ", "%s/%s %s", folder, name, value);
		if (equals(name, "driver_name")) {
			check_device(checks, counters, folder, value);
			devices++;
		}
	}
	if (!devices)
		add_check(checks, "device", WORRYING, "there is no RDMA device");
	add_check(checks, "hooks", broken.length ? BROKEN : FINE, "%s",
		  broken.data ?: "each is attached, or waits for its module");
	add_check(checks, "losses", losses.length ? WORRYING : FINE, "%s",
		  losses.data ?: "nothing was lost");
}

static void check_installed(json *checks, const char *name, const char *file)
{
	AUTO_GLOB glob_t found;

	find_paths(&found, UNIT_FOLDERS "%s", file);
	if (found.gl_pathc && access(found.gl_pathv[0], F_OK) == 0) {
		AUTO_FREE char *real = realpath(found.gl_pathv[0], NULL);
		bool masked = equals(real, "/dev/null");

		if (starts_with(file, "udev/") && !udev_reads(found.gl_pathv[0]))
			add_check(checks, name, BROKEN,
				  "%s is where this udev does not look; move our rules to "
				  "/etc/udev/rules.d",
				  found.gl_pathv[0]);
		else
			add_check(checks, name, masked ? BROKEN : FINE, "%s%s", found.gl_pathv[0],
				  masked ? " is masked" : "");
	} else {
		add_check(checks, name, BROKEN,
			  "%s is not installed, so no dump is saved by itself",
			  last_component(file));
	}
}

static void check_storage(json *checks, const struct config *config)
{
	struct storage storage;
	AUTO_GLOB glob_t pending;

	if (!storage_of(config->directory, &storage))
		add_check(checks, "storage", BROKEN, "cannot look at %s", config->directory);
	else if (storage.rdma_protocol)
		add_check(checks, "storage", WORRYING,
			  "%s is on %s, and can fail with it; choose another 'directory'",
			  config->directory, storage.rdma_protocol);
	else
		add_check(checks, "storage", storage.free_bytes < MIN_FREE_BYTES ? BROKEN : FINE,
			  "%s has %ju MiB free", config->directory, storage.free_bytes >> 20);
	find_paths(&pending, PENDING_DIRECTORY "/*.tar.gz");
	if (pending.gl_pathc)
		add_check(checks, "pending", WORRYING,
			  "%zu dumps wait in " PENDING_DIRECTORY "; run 'rdma-qperr collect'",
			  pending.gl_pathc);
}

static void check_collection(json *checks, const char *config_path)
{
	double age = baseline_age();
	struct config config;

	check_installed(checks, "rule", "udev/rules.d/90-rdma-qperr-collect.rules");
	if (access("/run/systemd/system", F_OK))
		add_check(checks, "unit", NOTEWORTHY,
			  "systemd is not running, so udev runs the collector itself");
	else
		check_installed(checks, "unit", "systemd/system/rdma-qperr-collect.service");
	if (!config_load(&config, config_path))
		add_check(checks, "settings", BROKEN, "%s has mistakes",
			  config_path ?: CONFIG_PATH);
	check_storage(checks, &config);
	if (age < 0 || age > MAX_BASELINE_AGE)
		add_check(checks, "baseline", WORRYING,
			  "no recent sample of the counters; start rdma-qperr-baseline.timer");
	else
		add_check(checks, "baseline", FINE, "the counters were sampled %.0f s ago", age);
}

static int run(const struct arguments *arguments)
{
	const char *problem = arguments->from ? NULL : module_problem();
	AUTO_SNAPSHOT struct snapshot snapshot = {};
	json *checks = json_object_new_array();

	if (problem && access(MODULE_SYSFS, F_OK))
		problem = load_problem("rdma_qperr");
	add_check(checks, "module", problem ? BROKEN : FINE, "%s",
		  problem ?: "loaded and readable");
	if (arguments->from)
		die_on_problem(snapshot_load(&snapshot, arguments->from, WITH_COUNTERS));
	else
		module_read_counters(&snapshot.counters);
	if (snapshot.counters.length)
		check_counters(checks, snapshot.counters.data);
	problem = arguments->from ? NULL : openibd_problem();
	if (problem)
		add_check(checks, "openibd", BROKEN, "%s", problem);
	if (!arguments->from)
		check_collection(checks, arguments->config);
	return print_checks(checks);
}

const struct command doctor_command = {
	.name = "doctor",
	.summary = "Check that failures on this host will be recorded and saved",
	.help = "The exit status is 1 if any check fails.\n",
	.examples = "  rdma-qperr doctor\n",
	.options = { "from", "config" },
	.run = run,
};
