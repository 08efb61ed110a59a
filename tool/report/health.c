// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <math.h>

#include "base/clock.h"
#include "report/health.h"

/* Slurm and Kubernetes keep the line as a node's reason. */
#define REASONS_IN_LINE 4

static const struct {
	const char *name;
	const char *lasting;
	const char *over;
} words[UNFITNESSES] = {
	[ADAPTER_FAILED] = { "adapter_failed", "has failed", "failed and was reset" },
	[ADAPTER_GONE] = { "adapter_gone", "is gone", "was gone" },
	[PORT_DOWN] = { "port_down", "is down", "was down" },
	[MANAGEMENT_QP_FAILED] = { "management_qp", "has its management QP in ERR",
				   "had its management QP in ERR" },
	[PORT_FLAPS] = { "port_flaps", "flaps", "flapped" },
	[PORT_CORRUPTS] = { "link_corrupts", "corrupts packets", "corrupted packets" },
};

/* NHC gives the line to eval, as root. Only the names of devices come from outside. */
static const char *made_safe(struct text *text)
{
	size_t i;

	for (i = 0; i < text->length; i++) {
		if (!isalnum((unsigned char)text->data[i]) && !strchr(" _./:,+-", text->data[i]))
			text->data[i] = '_';
	}
	return text->data;
}

static void put_reason(json *object, const struct health *health,
		       const struct health_reason *reason)
{
	double left = ceil(reason->last_seen + health->hold - monotonic_now());
	AUTO_TEXT struct text summary = {};

	text_add(&summary, "%s", reason->port.device);
	put_string(object, "reason", words[reason->kind].name);
	put_string(object, "ifname", made_safe(&summary));
	if (reason->port.number) {
		put_number(object, "port", reason->port.number);
		text_add(&summary, "/%u", reason->port.number);
	}
	text_add(&summary, " %s",
		 reason->is_over ? words[reason->kind].over : words[reason->kind].lasting);
	if (*reason->detail && !reason->is_over)
		text_add(&summary, ", %s", reason->detail);
	put_bool(object, "ongoing", !reason->is_over);
	if (reason->is_over) {
		put_number(object, "held_seconds", (int64_t)fmax(left, 1));
		text_add(&summary, ", held for %.0f s more", fmax(left, 1));
	}
	put_string(object, "summary", made_safe(&summary));
}

static void summarise(struct text *line, const struct health *health, json *reasons)
{
	size_t i;

	if (health->count)
		text_add(line, "unfit:");
	else if (health->doubts.count)
		text_add(line, "cannot tell: %s", health->doubts.entries[0]->key);
	else
		text_add(line, "fit: %zu active RDMA port%s, and no fault", health->active_ports,
			 plural(health->active_ports));
	for (i = 0; i < health->count && i < REASONS_IN_LINE; i++)
		text_add(line, "%s %s", i ? "." : "", get_string(item_at(reasons, i), "summary"));
	if (health->count > REASONS_IN_LINE)
		text_add(line, ". And %zu more", health->count - REASONS_IN_LINE);
}

json *health_report(const struct health *health)
{
	json *reasons, *report = json_object_new_object();
	AUTO_TEXT struct text line = {};
	size_t i;

	if (health->count || !health->doubts.count)
		put_bool(report, "healthy", !health->count);
	else
		json_object_object_add(report, "healthy", NULL);
	reasons = array_at(report, "reasons");
	for (i = 0; i < health->count; i++)
		put_reason(add_object(reasons), health, &health->reasons[i]);
	for (i = 0; i < health->doubts.count; i++) {
		text_add(&line, "%s", health->doubts.entries[i]->key);
		add_string(array_at(report, "unknown"), made_safe(&line));
		text_clear(&line);
	}
	summarise(&line, health, reasons);
	put_string(report, "summary", made_safe(&line));
	return report;
}

void draw_health(FILE *out, json *report)
{
	fprintf(out, "%s\n", get_string(report, "summary"));
}
