# SPDX-License-Identifier: GPL-2.0
LDLIBS += -libverbs
include ../program.mk
