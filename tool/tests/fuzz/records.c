// SPDX-License-Identifier: GPL-2.0
#include "report/merged.h"
#include "report/qp.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO_SNAPSHOT struct snapshot snapshot = { strdup("host"), strdup("load") };
	AUTO_SOURCE struct source source = {};
	AUTO_FLEET struct fleet fleet = {};
	size_t i;

	if (records_parse(&snapshot.failures, (const char *)data, size))
		return 0;
	source_from_snapshot(&source, &snapshot, WITH_TEXT_OF_OTHERS);
	for (i = 0; i < source.qps.count; i++)
		print_answer(qp_report(&source.qps.items[i]), draw_qp_report);
	fleet_add(&fleet, &source);
	fleet_connect(&fleet, true);
	print_answer(merged_report(&fleet), size % 2 ? draw_merged : draw_merged_html);
	return 0;
}
