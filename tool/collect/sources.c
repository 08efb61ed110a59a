// SPDX-License-Identifier: GPL-2.0
/* Nothing here lists QPs over netlink, which would query every one of them. */
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/job.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/paths.h"
#include "collect/sources.h"
#include "host/port_counters.h"
#include "model/facts.h"

#define MAX_DEVICES 16
#define RDMA RDMA_DEVICES "/"
#define NET NET_DEVICES "/"

/* In a per-device or per-interface source, "@" stands for that name. */
struct host_source {
	const char *name;
	const char *files; /* a glob */
	const char *argv[JOB_MAX_WORDS];
	bool is_counters;
	bool needs_adapter; /* a software interface has no such thing */
};

static const struct host_source host_sources[] = {
	{ "versions", "{/proc/version,/proc/sys/kernel/tainted,/etc/os-release,/sys/module/"
		      "{rdma_qperr*,mlx*,ib_core,bnxt_re,irdma,ice}/{version,srcversion}}" },
	{ "qps", MODULE_DEBUGFS "/*/qps" },
	{ "bonds", "/proc/net/bonding/*" },
	{ "rdma-link", NULL, { "rdma", "-d", "link" } },
	{ "links", NULL, { "ip", "-d", "-s", "address" } },
	{ "routes", NULL, { "ip", "route", "show", "table", "all" } },
	{ "neighbours", NULL, { "ip", "neighbour" } },
	{ "devlink-health", NULL, { "devlink", "health" } },
	{}
};

static const struct host_source device_sources[] = {
	{ "ports", RDMA "@/{fw_ver,hca_type,board_id,node_guid,ports/*/"
			"{state,phys_state,rate,link_layer,lid,sm_lid,pkeys/0}}" },
	{ "counters", RDMA "@/{hw_counters,ports/*/{counters,hw_counters}}/*",
	  .is_counters = true },
	{ "gids", RDMA "@/ports/*/{gids,gid_attrs/types,gid_attrs/ndevs}/*" },
	{ "pcie", RDMA "@/device/{aer_dev_*,current_link_*,max_link_*}" },
	{ "traffic-class", "{" RDMA "@/tc/*/traffic_class,/sys/kernel/config/rdma_cm/@/ports/*/*,/"
			   "sys/kernel/debug/mlx5/*/cc_params/*}" },
	{}
};

static const struct host_source interface_sources[] = {
	{ "statistics", NULL, { "ethtool", "-S", "@" } },
	{ "pause", NULL, { "ethtool", "-a", "@" } },
	{ "driver", NULL, { "ethtool", "-i", "@" } },
	{ "module", NULL, { "ethtool", "-m", "@" }, .needs_adapter = true },
	{ "fec", NULL, { "ethtool", "-I", "--show-fec", "@" }, .needs_adapter = true },
	{ "pfc", NULL, { "dcb", "-s", "pfc", "show", "dev", "@" } },
	{ "dscp", NULL, { "dcb", "app", "show", "dev", "@" } },
	{ "settings", NET "@/{mtu,operstate,speed,carrier_changes,ecn/*/enable/*}" },
	{}
};

struct plan {
	const struct config *config;
	struct job *jobs;
	char **names;
	size_t count;
};

static void print_files(const void *pattern)
{
	AUTO_GLOB glob_t files;
	size_t i;

	/* What was read before a file that hangs is kept. */
	setlinebuf(stdout);
	find_paths(&files, "%s", (const char *)pattern);
	for (i = 0; i < files.gl_pathc; i++) {
		AUTO_FREE char *value = read_value("%s", files.gl_pathv[i]);

		/* Most of a GID table is empty. */
		if (value && !equals(value, "0000:0000:0000:0000:0000:0000:0000:0000"))
			printf("%s:%s%s\n", files.gl_pathv[i], strchr(value, '\n') ? "\n" : " ",
			       value);
	}
}

static void print_counters(const void *pattern)
{
	AUTO_GLOB glob_t files;
	size_t i;

	setlinebuf(stdout);
	find_paths(&files, "%s", (const char *)pattern);
	for (i = 0; i < files.gl_pathc; i++) {
		AUTO_FREE char *value = read_port_counter(files.gl_pathv[i]);

		if (value)
			printf("%s: %s\n", files.gl_pathv[i], value);
	}
}

static void print_kernel_log(const void *since)
{
	int fd = open("/dev/kmsg", O_RDONLY | O_NONBLOCK);
	char entry[8192], *field, *message;
	ssize_t length;
	double time;

	if (fd < 0)
		_exit(1);
	while ((length = read(fd, entry, sizeof(entry) - 1)) > 0 || errno == EPIPE) {
		entry[length > 0 ? length : 0] = '\0';
		field = strchr(entry, ',');
		field = field ? strchr(field + 1, ',') : NULL;
		message = strchr(entry, ';');
		time = field ? strtod(field + 1, NULL) / 1e6 : 0;
		if (message && time >= *(const double *)since)
			printf("[%12.6f] %.*s\n", time, (int)strcspn(message + 1, "\n"),
			       message + 1);
		errno = 0;
	}
}

static const char *with_name(const char *pattern, const char *name)
{
	AUTO_TEXT struct text text = {};

	for (; *pattern; pattern++)
		text_append(&text, *pattern == '@' ? name : pattern,
			    *pattern == '@' ? strlen(name) : 1);
	return intern(text_of(&text));
}

static struct job *add_job(struct plan *plan, char *name)
{
	plan->jobs = grow(plan->jobs, plan->count, sizeof(*plan->jobs));
	plan->names = grow(plan->names, plan->count, sizeof(*plan->names));
	plan->names[plan->count] = name;
	return &plan->jobs[plan->count++];
}

static void add_sources(struct plan *plan, const struct host_source *host_source, const char *kind,
			const char *name)
{
	struct job *job;
	int i;

	for (; host_source->name; host_source++) {
		if (host_source->is_counters && config_ignores_device(plan->config, name))
			continue;
		if (host_source->needs_adapter && !is_adapter_interface(name))
			continue;
		job = add_job(plan, format_string("%s%s/%s", kind, name, host_source->name));
		if (host_source->files) {
			job->function = host_source->is_counters ? print_counters : print_files;
			job->context = with_name(host_source->files, name);
		}
		for (i = 0; host_source->argv[i]; i++)
			job->argv[i] = with_name(host_source->argv[i], name);
	}
}

static void add_name(struct map *names, const char *name)
{
	/* One that begins with a dash would be an option. */
	if (name && *name != '-' && names->count < MAX_DEVICES)
		map_add(names, name);
}

static void add_names_of(const struct records *records, struct map *devices, struct map *interfaces)
{
	size_t i;

	for (i = 0; i < records->count; i++) {
		add_name(devices, record_get(records->items[i], KEY_DEVICE));
		/* Another namespace's eth0 is not ours. */
		if (!record_get(records->items[i], KEY_NETNS))
			add_name(interfaces, record_get(records->items[i], KEY_INTERFACE));
	}
}

/* Those of the failures and stalls, if there are any, since a host can have hundreds. */
static void choose_devices(const struct snapshot *snapshot, struct map *devices,
			   struct map *interfaces)
{
	AUTO_GLOB glob_t found = {};
	size_t i;

	add_names_of(&snapshot->failures, devices, interfaces);
	add_names_of(&snapshot->stalls, devices, interfaces);
	if (!devices->count)
		find_paths(&found, RDMA "*");
	for (i = 0; i < found.gl_pathc; i++)
		add_name(devices, last_component(found.gl_pathv[i]));
	for (i = 0; i < devices->count; i++) {
		AUTO_FREE char *netdev = read_value(RDMA "%s/ports/1/gid_attrs/ndevs/0",
						    devices->entries[i]->key);

		add_name(interfaces, netdev);
	}
}

static void plan_sources(struct plan *plan, const struct snapshot *snapshot)
{
	AUTO_MAP struct map devices = {}, interfaces = {};
	size_t i;

	choose_devices(snapshot, &devices, &interfaces);
	/* A bond's or a VLAN's counters are on the interfaces under it. */
	add_lower_interfaces(&interfaces);
	add_sources(plan, host_sources, "host", "");
	for (i = 0; i < devices.count; i++)
		add_sources(plan, device_sources, "devices/", devices.entries[i]->key);
	for (i = 0; i < interfaces.count && i < MAX_DEVICES; i++)
		add_sources(plan, interface_sources, "interfaces/", interfaces.entries[i]->key);
}

double first_trouble(const struct snapshot *snapshot)
{
	double first = monotonic_now();
	size_t i;

	for (i = 0; i < snapshot->failures.count; i++)
		first = fmin(first, origin_mono(snapshot->failures.items[i]));
	for (i = 0; i < snapshot->stalls.count; i++)
		first = fmin(first, record_seconds(snapshot->stalls.items[i], KEY_STALLED_MONO));
	return first;
}

void gather_sources(struct dump *dump, const struct snapshot *snapshot, const struct config *config,
		    struct text *notes)
{
	double since = first_trouble(snapshot) - LEAD_SECONDS;
	struct plan plan = { config };
	struct job *job = add_job(&plan, copy_string("kernel.log"));
	size_t i;

	job->function = print_kernel_log;
	job->context = &since;
	plan_sources(&plan, snapshot);
	run_jobs(plan.jobs, plan.count, config->source_timeout);
	for (i = 0; i < plan.count; i++) {
		job = &plan.jobs[i];
		if (job->output.length)
			text_append(dump_add(dump, plan.names[i]), job->output.data,
				    job->output.length);
		if (job->problem || !job->output.length)
			text_add(notes, "missing: %s (%s)\n", plan.names[i],
				 job->problem ?: "nothing there");
		text_free(&job->output);
		free(plan.names[i]);
	}
	free(plan.jobs);
	free(plan.names);
}
