/* SPDX-License-Identifier: GPL-2.0 */
/* A reject's private data is mostly a code, but a program can put anything there. */
#ifndef TOOL_COLLECT_REDACT_PRIVATE_DATA_H
#define TOOL_COLLECT_REDACT_PRIVATE_DATA_H

#include "collect/redact/redactor.h"

/* It is in hex. It stays, but for the bytes that spell a name or an address. */
hider hide_private_data;

#endif
