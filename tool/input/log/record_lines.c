// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/memory.h"
#include "input/log/paste.h"
#include "input/log/record_lines.h"
#include "input/log/timestamp.h"

#define DIGITS "0123456789"

bool is_shown_detail(const char *raw, size_t length, bool *is_inside)
{
	static const char first[] = "  Id          ";
	size_t indent = 0;

	while (indent < length && is_margin(raw[indent]))
		indent++;
	if (indent < 2)
		*is_inside = false;
	else if (length - indent > strlen(first) - 2 && starts_with(raw + indent - 2, first))
		*is_inside = true;
	else if (indent < length)
		*is_inside &= raw[indent - 1] == ' ' && raw[indent - 2] == ' ';
	return *is_inside;
}

bool starts_record_keys(const char *line)
{
	uint64_t version;

	return !strncasecmp(line, "format: ", 8) && parse_number(line + 8, &version);
}

static const char *value_of(const char *line)
{
	const char *at = line;

	while (is_alphanumeric(*at) || *at == '_')
		at++;
	return at > line && *at == ':' && (at[1] == ' ' || !at[1]) ? at + 1 + !!at[1] : NULL;
}

bool is_record_line(const char *line)
{
	size_t whole = *line == '+' || *line == '-' ? strspn(line + 1, DIGITS) : 0;

	return value_of(line) ||
	       (whole && line[whole + 1] == '.' && strspn(line + whole + 2, DIGITS) == 6);
}

static bool has_key(const char *line, const char *key)
{
	return !strncasecmp(line, key, strlen(key)) && line[strlen(key)] == ':';
}

void read_record_line(const char *line, struct log_error *error)
{
	static const struct {
		const char *key;
		enum slot slot;
	} keys[] = {
		{ "port", SLOT_PORT },
		{ "pid", SLOT_PID },
		{ "job", SLOT_JOB },
		{ "rank", SLOT_RANK },
		{ "local_addr", SLOT_ADDRESS },
		{ "local_gid", SLOT_GID },
		{ "gid_index", SLOT_GID_INDEX },
		{ "local_lid", SLOT_LID },
		{ "peer_gid", SLOT_PEER_GID },
		{ "peer_lid", SLOT_PEER_LID },
		{ "peer_qpn", SLOT_PEER_QPN },
		{ "transport", SLOT_LINK },
	};
	const char *value = value_of(line);
	struct match match = {};
	uint64_t number = 0;
	bool is_number = parse_number(value, &number);
	size_t i;

	if (!value)
		return;
	for (i = 0; i < ARRAY_SIZE(keys); i++) {
		if (has_key(line, keys[i].key))
			match.slots[keys[i].slot] = (struct capture){ value, strlen(value),
								      (int64_t)number, is_number };
	}
	facts_read(&error->facts, &match);
	if (has_key(line, "peer_addr"))
		copy_name(error->peer, sizeof(error->peer), value, strlen(value));
	if (has_key(line, "failed_at") || has_key(line, "found_at"))
		error->when = find_time(value);
}
