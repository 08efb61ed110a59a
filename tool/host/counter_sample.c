// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/file.h"
#include "base/job.h"
#include "base/memory.h"
#include "decode/counter_table.h"
#include "host/counter_sample.h"
#include "host/port_counters.h"

/* Whoever asks for a sample has little more than this for all of it. */
#define ETHTOOL_SECONDS 0.7

static const char *prefix_of(const struct rdma_port *port)
{
	return intern_format("\n%s/%u/", port->device, port->number);
}

static void sample_folder(struct text *sample, const struct rdma_port *port, const char *folder,
			  enum counter_place place)
{
	AUTO_GLOB glob_t files;
	size_t i;

	find_paths(&files, RDMA_DEVICES "/%s/ports/%u/%s/*", port->device, port->number, folder);
	for (i = 0; i < files.gl_pathc; i++) {
		const char *path = files.gl_pathv[i], *name = last_component(path);
		AUTO_FREE char *value = counter_in(place, name) ? read_port_counter(path) : NULL;

		if (value)
			text_add(sample, "%s%s=%s", prefix_of(port), name, value);
	}
}

static void sample_ethtool(struct text *sample, const struct rdma_port *port, const char *interface,
			   const char *index)
{
	struct job job = { .argv = { "ethtool", "-S", interface } };
	char *name, *value, *cursor;
	uint64_t number;

	run_jobs(&job, 1, ETHTOOL_SECONDS);
	for (cursor = job.output.data; !job.problem && (name = next_line(&cursor));) {
		name += strspn(name, " \t");
		value = strstr(name, ": ");
		if (!value)
			continue;
		*value = '\0';
		if (counter_in(IN_ETHTOOL, name) && parse_number(value + 2, &number))
			text_add(sample, "%s%s@%s=%ju", prefix_of(port), name, index, number);
	}
	text_free(&job.output);
}

/* By its index, so that a new interface with an old name does not look like a rise. */
static void sample_interface(struct text *sample, const struct rdma_port *port, const char *name)
{
	AUTO_FREE char *index = read_value(NET_DEVICES "/%s/ifindex", name);
	AUTO_GLOB glob_t lower, files;
	size_t i;

	find_paths(&lower, NET_DEVICES "/%s/lower_*", name);
	find_paths(&files, NET_DEVICES "/%s/{carrier_changes,statistics/*}", name);
	/* The link is that of the interfaces at the bottom. */
	if (!index || lower.gl_pathc)
		return;
	for (i = 0; i < files.gl_pathc; i++) {
		const char *path = files.gl_pathv[i], *counter = last_component(path);
		AUTO_FREE char *value = counter_in(IN_INTERFACE, counter) ? read_value("%s", path) :
									    NULL;

		if (value)
			text_add(sample, "%s%s@%s=%s", prefix_of(port), counter, index, value);
	}
	if (is_adapter_interface(name))
		sample_ethtool(sample, port, name, index);
}

void sample_port(struct text *sample, const struct rdma_port *port)
{
	AUTO_MAP struct map interfaces = {};
	size_t i;

	sample_folder(sample, port, "hw_counters", IN_HW_COUNTERS);
	sample_folder(sample, port, "counters", IN_COUNTERS);
	if (equals(port_attribute(port, "link_layer"), "InfiniBand"))
		return;
	find_port_interfaces(port, &interfaces);
	add_lower_interfaces(&interfaces);
	for (i = 0; i < interfaces.count; i++)
		sample_interface(sample, port, interfaces.entries[i]->key);
}

bool sample_has_port(const char *sample, const struct rdma_port *port)
{
	return strstr(sample, prefix_of(port));
}

struct counter_rise *rise_named(struct counter_rises *rises, const char *start)
{
	AUTO_FREE char *name = copy_bytes(start, strcspn(start, "@=\n"));
	size_t i;

	for (i = 0; i < rises->count; i++) {
		if (equals(rises->items[i].name, name))
			return &rises->items[i];
	}
	rises->items = grow(rises->items, rises->count, sizeof(*rises->items));
	rises->items[rises->count].name = intern(name);
	return &rises->items[rises->count++];
}

void compare_samples(const char *before, const char *after, const struct rdma_port *port,
		     struct counter_rises *rises)
{
	const char *line, *later, *prefix = prefix_of(port);
	struct counter_rise *counter;
	uint64_t old, new;
	size_t length;

	/* From where the port's lines begin, since a sample has every port's. */
	after = strstr(after, prefix) ?: "";
	for (line = strstr(before, prefix); line; line = strstr(line + 1, prefix)) {
		length = strcspn(line, "=") + 1;
		if (!line[length - 1])
			return;
		counter = rise_named(rises, line + strlen(prefix));
		later = memmem(after, strlen(after), line, length);
		old = strtoull(line + length, NULL, 10);
		new = later ? strtoull(later + length, NULL, 10) : 0;
		if (!later || new < old)
			counter->is_lost = true;
		else
			counter->rise += new - old;
		counter->is_full |= counter_is_full(counter_in(IN_COUNTERS, counter->name), new);
	}
}
