# SPDX-License-Identifier: GPL-2.0
CFLAGS ?= -O1 -g
CFLAGS += -Wall -Wextra -Werror

socket_ping: socket_ping.c

.PHONY: clean
clean:
	rm -f socket_ping
