# SPDX-License-Identifier: GPL-2.0
CFLAGS ?= -O1 -g
CFLAGS += -Wall -Wextra -Werror

rds_ping: rds_ping.c

.PHONY: clean
clean:
	rm -f rds_ping
