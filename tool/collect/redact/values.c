// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>

#include "base/memory.h"
#include "collect/redact/addresses.h"
#include "collect/redact/expression.h"
#include "collect/redact/names.h"
#include "collect/redact/public.h"
#include "collect/redact/values.h"

#define DISCOVERY_NQN "nqn.2014-08.org.nvmexpress.discovery"

void keep(struct redactor *redactor, const char *value, struct text *out)
{
	text_append(out, value, strlen(value));
}

void withhold(struct redactor *redactor, const char *value, struct text *out)
{
	keep(redactor, WITHHELD, out);
}

void keep_version(struct redactor *redactor, const char *value, struct text *out)
{
	const char *at;
	size_t length;

	for (at = value; redactor->is_learning && *at; at += length ?: 1) {
		AUTO_FREE char *number = copy_bytes(at, strspn(at, "0123456789."));

		length = strlen(number);
		map_add(&redactor->versions, number);
	}
	keep(redactor, value, out);
}

void hide_likely_version(struct redactor *redactor, const char *value, struct text *out)
{
	uint8_t bytes[4];

	if (parse_ipv4(value, bytes) && is_known_number(redactor, bytes, sizeof(bytes)))
		hide_address(redactor, value, out);
	else
		keep(redactor, value, out);
}

void hide_quad(struct redactor *redactor, const char *value, struct text *out)
{
	if (map_find(&redactor->versions, value))
		hide_likely_version(redactor, value, out);
	else
		hide_address(redactor, value, out);
}

/* Returns the stand-in, which lasts until @out changes. */
static const char *add_stand_in(struct redactor *redactor, const char *prefix, const char *name,
				struct text *out)
{
	size_t start = out->length;

	keep(redactor, prefix, out);
	add_digest(out, redactor->key, "name", name, STAND_IN_DIGITS);
	return out->data + start;
}

static void replace(struct redactor *redactor, const char *prefix, const char *name,
		    struct text *out)
{
	learn_name(redactor, name, add_stand_in(redactor, prefix, name, out));
}

void hide_name(struct redactor *redactor, const char *value, struct text *out)
{
	replace(redactor, "name-", value, out);
}

void hide_host(struct redactor *redactor, const char *value, struct text *out)
{
	static struct expression address = { "^(?:[0-9.]{7,15}|[[:xdigit:]]*:[[:xdigit:]:.]+)$" };
	AUTO_FREE char *name = copy_string(value);
	const char *stand_in;
	size_t i;

	if (matches(&address, value)) {
		hide_address(redactor, value, out);
		return;
	}
	for (i = 0; name[i]; i++)
		name[i] = (char)tolower((unsigned char)name[i]);
	stand_in = add_stand_in(redactor, "host-", name, out);
	name[strcspn(name, ".")] = '\0';
	learn_name(redactor, name, stand_in);
	learn_name(redactor, value, stand_in);
}

/* One that free text would keep must stay here too, or the two would no longer agree. */
static void hide_device_as(struct redactor *redactor, const char *prefix, const char *name,
			   struct text *out)
{
	if (strlen(name) < 2 || is_common_word(name) || is_stock_device_name(name)) {
		spare_identifiers(redactor, name);
		keep(redactor, name, out);
	} else {
		replace(redactor, prefix, name, out);
	}
}

void hide_device(struct redactor *redactor, const char *value, struct text *out)
{
	hide_device_as(redactor, "dev-", value, out);
}

void hide_interface(struct redactor *redactor, const char *value, struct text *out)
{
	static struct expression by_mac = { "^(?:en|wl)x[[:xdigit:]]{12}$" };

	if (matches(&by_mac, value)) {
		text_append(out, value, 3);
		hide_guid(redactor, value + 3, out);
	} else {
		hide_device_as(redactor, "if-", value, out);
	}
}

void hide_program(struct redactor *redactor, const char *value, struct text *out)
{
	if (is_stock_program(value) || map_get(&redactor->spared, value))
		keep(redactor, value, out);
	else
		replace(redactor, "prog-", value, out);
}

void hide_storage_name(struct redactor *redactor, const char *value, struct text *out)
{
	if (equals(value, DISCOVERY_NQN))
		keep(redactor, value, out);
	else if (starts_with(value, "iqn."))
		replace(redactor, "iqn.2000-01.example:", value, out);
	else
		replace(redactor, "nqn.2000-01.example:", value, out);
}

void hide_path(struct redactor *redactor, const char *value, struct text *out)
{
	if (equals(value, "/"))
		keep(redactor, value, out);
	else
		replace(redactor, "/path-", value, out);
}

void hide_mentioned_path(struct redactor *redactor, const char *value, struct text *out)
{
	add_stand_in(redactor, "/path-", value, out);
}

void hide_command_line(struct redactor *redactor, const char *value, struct text *out)
{
	/* Not an option, a size, or a short word such as RC. */
	static struct expression may_be_name = { "^(?!-|[\\d.]++[[:alpha:]]{0,3}$|0x).{3}" };
	AUTO_FREE char *words = copy_string(redactor->is_learning ? value : "");
	AUTO_TEXT struct text unused = {};
	char *word, *cursor = words;

	while ((word = strsep(&cursor, " =,"))) {
		if (matches(&may_be_name, word) && !is_stock_device_name(word) &&
		    !is_stock_program(word))
			hide_name(redactor, word, &unused);
	}
	add_stand_in(redactor, "command-", value, out);
}

void hide_kernel_command_line(struct redactor *redactor, const char *value, struct text *out)
{
	AUTO_FREE char *words = copy_string(value);
	char *word, *cursor = words;

	while ((word = strsep(&cursor, " "))) {
		if (is_tuning_parameter(word))
			text_add(out, "%s ", word);
	}
	withhold(redactor, value, out);
}
