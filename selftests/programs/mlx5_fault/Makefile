# SPDX-License-Identifier: GPL-2.0
LDLIBS += -lmlx5 -libverbs
include ../program.mk
