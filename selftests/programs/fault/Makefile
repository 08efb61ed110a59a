# SPDX-License-Identifier: GPL-2.0
LDLIBS += -lrdmacm -libverbs
include ../program.mk
