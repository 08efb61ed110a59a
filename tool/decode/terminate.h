/* SPDX-License-Identifier: GPL-2.0 */
/* iWARP's TERMINATE message (RFC 5040, 5041 and 5044). */
#ifndef TOOL_DECODE_TERMINATE_H
#define TOOL_DECODE_TERMINATE_H

#include "decode/error_info.h"

/* Never NULL. */
const struct error_info *terminate_info(int64_t layer, int64_t type, int64_t code);

#endif
