// SPDX-License-Identifier: GPL-2.0
#include "base/memory.h"
#include "collect/redact.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const char *const members[] = {
		"manifest",   "failures",   "summary.txt", "events",	    "counters",
		"kernel.log", "host/links", "host/qps",	   "host/versions",
	};
	AUTO_DUMP struct dump dump = {};
	struct redact_key key = {};
	size_t i;

	for (i = 0; i < ARRAY_SIZE(members); i++)
		text_append(dump_add(&dump, members[i]), data, size);
	dump_redact(&dump, &key);
	return 0;
}
