// SPDX-License-Identifier: GPL-2.0
#include "report/print.h"
#include "report/scan.h"

json *scan_row(const struct observation *found, const struct observation *recorded)
{
	json *row = json_object_new_object();

	put_string(row, "ifname", found->device);
	put_known_number(row, "port", found->port);
	put_known_number(row, "lqpn", found->local.qpn);
	put_known_number(row, "rqpn", found->peer.qpn);
	put_string(row, "state", "ERR");
	put_known_number(row, "pid", found->pid);
	put_string(row, "owner", recorded->owner ?: found->owner);
	put_string(row, "peer", recorded->peer.address);
	return row;
}

void draw_scan(FILE *out, json *found)
{
	static const struct column columns[] = {
		{ "DEV", "ifname" }, { "PORT", "port" },   { "LQPN", "lqpn" },
		{ "RQPN", "rqpn" },  { "STATE", "state" }, { "OWNER", "owner" },
		{ "PID", "pid" },    { "PEER", "peer" },   {}
	};

	if (length_of(found))
		draw_table(out, found, columns);
	else
		fputs("No QP is in ERR without a record of why.\n", out);
}
