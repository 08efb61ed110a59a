# SPDX-License-Identifier: GPL-2.0
CFLAGS ?= -O1 -g
CFLAGS += -Wall -Wextra -Werror

reader: reader.c

.PHONY: clean
clean:
	rm -f reader
