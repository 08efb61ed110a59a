# SPDX-License-Identifier: GPL-2.0
# Any folder adds targets in a targets.mk; "## text" after a rule puts it in "make help".

KDIR ?= /lib/modules/$(shell uname -r)/build
KERNEL ?= 6.12

MAKEFLAGS += --no-print-directory

.PHONY: all modules tool test test-long demo lint format clean help

all: modules tool ## Build the modules and the tool in place [KDIR=kernel headers]

modules: ## Build the modules alone [KDIR=kernel headers] [W=1] [C=2]
	@test -f '$(KDIR)/Makefile' || { \
		echo 'No kernel headers in $(KDIR). Install linux-headers-$(shell uname -r)' \
			'(kernel-devel on RHEL), or set KDIR.' >&2; exit 1; }
	$(MAKE) -C module KDIR='$(abspath $(KDIR))'

tool: ## Build the tool alone
	$(MAKE) -C tool

test: ## Run the selftests in a guest [KERNEL=6.12] [TESTS="a b"]
	@scripts/test --kernel $(KERNEL) $(TESTS)

test-long: ## Run the selftests that are marked long [KERNEL=6.12]
	@scripts/test --kernel $(KERNEL) --long $(TESTS)

demo: ## Cut the links of NVMe and of a job in a guest, and show the records [KERNEL=6.12]
	@scripts/build $(KERNEL)
	@scripts/guest --kernel $(KERNEL) --timeout 600 -- scripts/vm/demo

lint: ## Run the linters and type checkers [FILES="a b"]
	@scripts/lint $(FILES)

format: ## Reformat C sources [FILES="a b"]
	@scripts/lint --format $(FILES)

clean: ## Remove what was built; downloads stay in the cache
	rm -rf build
	find module selftests \( -name '*.o' -o -name '*.ko' -o -name '*.mod' -o -name '*.mod.c' \
		-o -name '.*.cmd' -o -name Module.symvers -o -name modules.order \) -delete
	@for folder in $(dir $(wildcard module/Makefile tool/Makefile selftests/host/Makefile \
			selftests/programs/*/Makefile)); do \
		$(MAKE) -s -C $$folder KDIR='$(abspath $(KDIR))' clean || exit; \
	done

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z][^ \t]*:.*## / { printf "%-16s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

-include $(filter-out build/%,$(wildcard */targets.mk */*/targets.mk))
