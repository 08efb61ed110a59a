# SPDX-License-Identifier: GPL-2.0
# Builds the modules in place. Kbuild has the rules; W=1, C=2 and CC pass through.

KDIR ?= /lib/modules/$(shell uname -r)/build

.PHONY: modules clean
modules clean:
	@test -f '$(KDIR)/Makefile' || { \
		echo 'no kernel headers in $(KDIR): install them, or set KDIR' >&2; exit 1; }
	$(MAKE) -C '$(KDIR)' M='$(CURDIR)' $@
