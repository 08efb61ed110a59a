// SPDX-License-Identifier: GPL-2.0
#include "collect/config.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct config config;

	config_load(&config, as_file(data, size));
	config_ignores(&config, "owner");
	return 0;
}
