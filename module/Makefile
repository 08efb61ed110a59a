# SPDX-License-Identifier: GPL-2.0
# Builds the modules in place. Kbuild has the rules; W=1, C=2 and CC pass through.

KDIR ?= /lib/modules/$(shell uname -r)/build

# MLNX_OFED and DOCA replace the RDMA stack.
OFED_ROOT ?= /usr/src/ofa_kernel
release = $(shell sed -n 's/.*UTS_RELEASE "\(.*\)"/\1/p' '$(KDIR)/include/generated/utsrelease.h')
OFED ?= $(shell sh compat/find-ofed '$(OFED_ROOT)' '$(release)')

.PHONY: modules clean print-ofed
modules clean:
	@test -f '$(KDIR)/Makefile' || { \
		echo 'no kernel headers in $(KDIR): install them, or set KDIR' >&2; exit 1; }
	$(MAKE) -C '$(KDIR)' M='$(CURDIR)' \
		$(if $(OFED),OFED='$(OFED)' KBUILD_EXTRA_SYMBOLS='$(OFED)/Module.symvers') $@

print-ofed:
	@echo '$(OFED)'
