// SPDX-License-Identifier: GPL-2.0
#include "input/archive.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO_DUMP struct dump dump = {};

	dump_unpack(as_file(data, size), NULL, &dump);
	return 0;
}
