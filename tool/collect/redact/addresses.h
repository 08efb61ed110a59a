/* SPDX-License-Identifier: GPL-2.0 */
/* Stand-ins for addresses and other numbers. Each has the form of its original. */
#ifndef TOOL_COLLECT_REDACT_ADDRESSES_H
#define TOOL_COLLECT_REDACT_ADDRESSES_H

#include "collect/redact/redactor.h"

/* An IPv4 or IPv6 address, or a GID. */
hider hide_address;
/* Groups of hex digits: a MAC, an IPoIB address, a GUID or a WWN. */
hider hide_link_address;
/* Hex digits, perhaps after 0x, that are known to be a GUID. */
hider hide_guid;
/* Hex digits of unknown meaning, which may as well be a counter or a place in memory. */
hider hide_bare_number;
/* A UUID or a container's id: each hex digit is replaced. */
hider hide_id;

/* Whether the dump holds an address, a GUID or half a GID with these bytes. */
bool is_known_number(const struct redactor *redactor, const uint8_t *bytes, size_t length);
/* Returns false if @text is no dotted quad. Leading zeros do not mean octal. */
bool parse_ipv4(const char *text, uint8_t bytes[4]);

#endif
