// SPDX-License-Identifier: GPL-2.0
#include "model/facts.h"
#include "report/print.h"
#include "report/scan.h"

static int64_t number_from(json *listed, const char *name, const struct record *record,
			   enum key key)
{
	json *number = get_child(listed, name);

	return number ? json_object_get_int64(number) : record_number(record, key);
}

json *scan_row(const struct record *record, json *listed)
{
	json *row = json_object_new_object();

	put_string(row, "ifname", record_get(record, KEY_DEVICE));
	put_known_number(row, "port", number_from(listed, "port", record, KEY_PORT));
	put_known_number(row, "lqpn", record_number(record, KEY_QPN));
	put_known_number(row, "rqpn", number_from(listed, "rqpn", record, KEY_PEER_QPN));
	put_string(row, "state", "ERR");
	put_known_number(row, "pid", record_number(record, KEY_PID));
	put_string(row, "owner", record_get(record, KEY_OWNER));
	put_string(row, "peer", peer_address(record));
	put_known_number(row, "id", record_number(record, KEY_ID));
	put_string(row, "cause", record_get(record, KEY_CAUSE));
	put_string(row, "reason", record_get(record, KEY_REASON));
	return row;
}

static void draw_rows(FILE *out, json *rows)
{
	static const struct column columns[] = { { "DEV", "ifname" },
						 { "PORT", "port" },
						 { "LQPN", "lqpn" },
						 { "RQPN", "rqpn" },
						 { "STATE", "state" },
						 { "OWNER", "owner" },
						 { "PID", "pid" },
						 { "PEER", "peer" },
						 { "ID", "id" },
						 { "REASON", "reason" },
						 {} };

	if (length_of(rows))
		draw_table(out, rows, columns);
}

static void draw_totals(FILE *out, size_t found, const struct scan_totals *totals)
{
	if (found)
		fprintf(out, "%zu QP%s in ERR, with no event or completion to say so.\n", found,
			found == 1 ? " is" : "s are");
	else if (totals->incomplete)
		fprintf(out, "The scan is incomplete. It found no QP in ERR among those asked.\n");
	else
		fprintf(out, "The scan found no QP in ERR among the %zu that it checked.\n",
			totals->asked);
	if (totals->failed_loudly)
		fprintf(out, "Known to have failed: %zu more; see 'rdma-qperr list'.\n",
			totals->failed_loudly);
	if (totals->stalled)
		fprintf(out, "Stalled: %zu; see 'rdma-qperr incidents'.\n", totals->stalled);
}

void print_scan(json *rows, const struct scan_totals *totals)
{
	if (!print_options.json)
		draw_totals(stdout, length_of(rows), totals);
	print_answer(rows, draw_rows);
}
