// SPDX-License-Identifier: GPL-2.0
#include "collect/redact.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO_DUMP struct dump dump = {};

	text_append(dump_add(&dump, "manifest"), data, size);
	text_append(dump_add(&dump, "kernel.log"), data, size);
	dump_redact(&dump);
	return 0;
}
