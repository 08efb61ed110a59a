# SPDX-License-Identifier: GPL-2.0
# Builds a folder's C files into a program of the folder's name.
PROGRAM := $(notdir $(CURDIR))
CFLAGS ?= -O1 -g
CFLAGS += -Wall -Wextra -Werror -Wno-unused-parameter -D_GNU_SOURCE

$(PROGRAM): $(wildcard *.c *.h)
	$(CC) $(CFLAGS) -o $@ $(filter %.c,$^) $(LDLIBS)

.PHONY: clean
clean:
	rm -f $(PROGRAM)
