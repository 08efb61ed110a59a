# SPDX-License-Identifier: GPL-2.0
CFLAGS ?= -O1 -g
CFLAGS += -Wall -Wextra -Werror -Wno-unused-parameter -D_GNU_SOURCE

fault: $(wildcard *.c *.h)
	$(CC) $(CFLAGS) -o $@ $(filter %.c,$^) -lrdmacm -libverbs

.PHONY: clean
clean:
	rm -f fault
