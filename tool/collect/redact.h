/* SPDX-License-Identifier: GPL-2.0 */
/* Replaces what names a site, each thing by one stand-in throughout a dump. */
#ifndef TOOL_COLLECT_REDACT_H
#define TOOL_COLLECT_REDACT_H

#include "collect/redact/key.h"
#include "input/archive.h"

void dump_redact(struct dump *dump, const struct redact_key *key);

#endif
