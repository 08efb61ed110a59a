// SPDX-License-Identifier: GPL-2.0
#include "base/memory.h"
#include "report/probe.h"
#include "report/qp.h"

struct finding {
	const char *name;
	const char *sentence;
};

static struct finding finding_if_answered(const struct probe *probe)
{
	const struct ping_result *pings = &probe->pings;

	if (probe->requests.answered < probe->requests.sent)
		return (struct finding){ "lossy",
					 "The peer answers over RDMA, but packets are lost." };
	if (pings->small && !pings->full && pings->small >= pings->sent * 0.9)
		return (struct finding){
			"small_only",
			"The peer answers over RDMA, but full-size pings do not get through."
		};
	return (struct finding){ "reached", "The peer answers over RDMA." };
}

static struct finding finding_of(const struct probe *probe)
{
	bool answers_pings = probe->pings.small || probe->pings.full;

	if (probe->requests.answered)
		return finding_if_answered(probe);
	if (!probe->requests.sent)
		return (struct finding){ "not_tried", "RDMA could not be tried from this host." };
	if (answers_pings)
		return (struct finding){ "ip_only", "The peer answers pings, but not over RDMA." };
	if (probe->requests.unresolved)
		return (struct finding){
			"unresolved",
			"Neither the peer nor a gateway answers ARP or neighbour discovery."
		};
	return (struct finding){ "silent", "The peer does not answer." };
}

json *probe_report(const struct probe *probe)
{
	json *row = json_object_new_object();

	put_string(row, "ifname", probe->path.port.device);
	put_number(row, "port", probe->path.port.number);
	put_string(row, "interface", probe->path.interface);
	put_string(row, "local", probe->path.local);
	put_string(row, "peer", probe->path.peer);
	put_string(row, "result", finding_of(probe).name);
	put_string(row, "summary", finding_of(probe).sentence);
	if (probe->requests.sent) {
		put_bool(row, "reached", probe->requests.answered);
		put_number(row, "rdma_sent", probe->requests.sent);
		put_number(row, "rdma_answered", probe->requests.answered);
	}
	put_string(row, "rdma_problem", probe->request_problem);
	if (probe->pings.sent) {
		put_number(row, "pings_sent", probe->pings.sent);
		put_number(row, "small_answered", probe->pings.small);
		put_number(row, "full_answered", probe->pings.full);
		put_number(row, "full_size", probe->pings.full_size);
	}
	put_string(row, "ping_problem", probe->ping_problem);
	return row;
}

static void put_fraction(json *cells, const char *key, json *row, const char *whole)
{
	if (get_child(row, key))
		put_format(cells, key, "%s/%s", get_string(row, key), get_string(row, whole));
}

static json *cells_of(json *row)
{
	static const char *const copied[] = { "peer", "interface", "local", "result",
					      "rdma_problem" };
	json *cells = json_object_new_object();
	size_t i;

	for (i = 0; i < ARRAY_SIZE(copied); i++)
		put_string(cells, copied[i], get_string(row, copied[i]));
	put_format(cells, "port", "%s/%s", get_string(row, "ifname"), get_string(row, "port"));
	put_fraction(cells, "rdma_answered", row, "rdma_sent");
	put_fraction(cells, "small_answered", row, "pings_sent");
	put_fraction(cells, "full_answered", row, "pings_sent");
	return cells;
}

static void draw_summary(FILE *out, json *rows)
{
	AUTO_MAP struct map peers = {}, reached = {};
	AUTO_TEXT struct text missed = {};
	size_t i;
	json *row;

	for (i = 0; (row = item_at(rows, i)); i++) {
		map_add(&peers, get_string(row, "peer"));
		if (json_object_get_boolean(get_child(row, "reached")))
			map_add(&reached, get_string(row, "peer"));
	}
	for (i = 0; i < peers.count; i++) {
		if (!map_find(&reached, peers.entries[i]->key))
			text_join(&missed, ", ", "%s", peers.entries[i]->key);
	}
	if (missed.length)
		draw_heading(out, "No port got an answer over RDMA from %s.", missed.data);
	else
		draw_heading(out, "%s answers over RDMA, on at least one port.",
			     peers.count == 1 ? peers.entries[0]->key : "Every address");
}

void draw_probe_table(FILE *out, json *rows)
{
	static const struct column columns[] = { { "PEER", "peer" },
						 { "PORT", "port" },
						 { "INTERFACE", "interface" },
						 { "FROM", "local" },
						 { "RESULT", "result" },
						 { "RDMA", "rdma_answered" },
						 { "PINGS", "small_answered" },
						 { "FULL-SIZE", "full_answered" },
						 { "WHY", "rdma_problem" },
						 {} };
	json *table = json_object_new_array();
	size_t i;

	for (i = 0; i < length_of(rows); i++)
		json_object_array_add(table, cells_of(item_at(rows, i)));
	draw_summary(out, rows);
	draw_table(out, table, columns);
	json_object_put(table);
}

void draw_probed_qp(FILE *out, json *report)
{
	json *probe = get_child(report, "probe");
	AUTO_TEXT struct text rdma = {}, pings = {};

	if (get_child(probe, "rdma_sent"))
		text_add(&rdma, "%s of %s requests were answered",
			 get_string(probe, "rdma_answered"), get_string(probe, "rdma_sent"));
	else
		text_add(&rdma, "not tried: %s", get_string(probe, "rdma_problem"));
	if (get_child(probe, "pings_sent"))
		text_add(&pings, "of %s of each size, %s small and %s of %s bytes were answered",
			 get_string(probe, "pings_sent"), get_string(probe, "small_answered"),
			 get_string(probe, "full_answered"), get_string(probe, "full_size"));
	else
		text_add(&pings, "not tried: %s", get_string(probe, "ping_problem"));
	draw_heading(out, "Now, from %s to %s: %s", get_string(probe, "local"),
		     get_string(probe, "peer"), get_string(probe, "summary"));
	draw_field(out, "RDMA", rdma.data);
	draw_field(out, "Pings", pings.data);
	fputc('\n', out);
	draw_qp_verdict(out, report);
}
