# SPDX-License-Identifier: GPL-2.0
# For a test host: "make" at the top, then "make -C selftests run_tests" as root.

KDIR ?= /lib/modules/$(shell uname -r)/build

TEST_PROGS := $(shell ./run --list)
TEST_PROGS_EXTENDED := $(filter-out $(TEST_PROGS),$(wildcard ./*.sh))
TEST_FILES := lib run settings $(wildcard modules programs)

PROGRAM_DIRS := $(dir $(wildcard programs/*/Makefile))
MODULE_DIRS := $(dir $(wildcard modules/*/Kbuild))

.PHONY: all run_tests $(PROGRAM_DIRS) $(MODULE_DIRS)

all: $(PROGRAM_DIRS) $(MODULE_DIRS)

$(PROGRAM_DIRS):
	$(MAKE) -C $@

$(MODULE_DIRS):
	$(MAKE) -C $(KDIR) M=$(abspath $@) \
		KBUILD_EXTRA_SYMBOLS=$(abspath $(wildcard ../module/Module.symvers)) modules

# In a kernel tree, kselftest supplies the rules.
ifneq ($(wildcard ../lib.mk),)
include ../lib.mk
else
run_tests: all
	@./run $(TESTS)
endif
