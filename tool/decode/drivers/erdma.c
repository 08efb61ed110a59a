// SPDX-License-Identifier: GPL-2.0
/* Alibaba's erdma: its vendor_err. */
#include "decode/drivers.h"
#include "decode/status.h"

const struct driver_code erdma_errors[] = { { 0x00, "NO_ERR" },
					    { 0x01, "INVALID_RQE" },
					    { 0x02, "RQE_INVALID_STAG" },
					    { 0x03, "RQE_ADDR_VIOLATION" },
					    { 0x04, "RQE_ACCESS_RIGHT_ERR" },
					    { 0x05, "RQE_INVALID_PD" },
					    { 0x06, "RQE_WRAP_ERR" },
					    { 0x20, "INVALID_SQE" },
					    { 0x21, "ZERO_ORD" },
					    { 0x30, "SQE_INVALID_STAG" },
					    { 0x31, "SQE_ADDR_VIOLATION" },
					    { 0x32, "SQE_ACCESS_ERR" },
					    { 0x33, "SQE_INVALID_PD" },
					    { 0x34, "SQE_WARP_ERR" },
					    {} };
