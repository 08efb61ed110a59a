// SPDX-License-Identifier: GPL-2.0
#include <arpa/inet.h>
#include <ctype.h>
#include <stdlib.h>

#include "base/memory.h"
#include "collect/redact/addresses.h"
#include "collect/redact/names.h"

#define DECIMAL "0123456789"
#define LINK_LOCAL_PREFIX "\xfe\x80\0\0\0\0\0\0"
#define DOCUMENTATION_PREFIX "\x20\x01\x0d\xb8"
#define MAC_SIZE 6
#define GUID_SIZE 8
#define GID_SIZE 16
/* In hex digits. A smaller number is too likely to be something else. */
#define MIN_KNOWN_NUMBER 7
#define MAX_COUNTER_DIGITS 20

/* The same for every spelling of one number. */
static void spell_number(const uint8_t *bytes, size_t length, struct text *digits)
{
	text_clear(digits);
	for (; length; bytes++, length--) {
		if (*bytes || digits->length)
			text_add(digits, digits->length ? "%02x" : "%x", *bytes);
	}
}

static void learn_number(struct redactor *redactor, const uint8_t *bytes, size_t length)
{
	AUTO_TEXT struct text digits = {};

	if (!redactor->is_learning)
		return;
	spell_number(bytes, length, &digits);
	if (digits.length >= MIN_KNOWN_NUMBER)
		map_add(&redactor->numbers, digits.data);
}

bool is_known_number(const struct redactor *redactor, const uint8_t *bytes, size_t length)
{
	AUTO_TEXT struct text digits = {};

	spell_number(bytes, length, &digits);
	return map_find(&redactor->numbers, digits.data);
}

static bool is_all(const uint8_t *bytes, size_t length, uint8_t value)
{
	while (length && bytes[length - 1] == value)
		length--;
	return !length;
}

/* A MAC or GUID becomes a locally administered one. */
static void replace_number(struct redactor *redactor, uint8_t *bytes, size_t length)
{
	AUTO_TEXT struct text digits = {};
	uint8_t digest[DIGEST_SIZE];
	size_t i;

	if (is_all(bytes, length, 0) || is_all(bytes, length, 0xff))
		return;
	learn_number(redactor, bytes, length);
	spell_number(bytes, length, &digits);
	keyed_digest(redactor->key, "number", digits.data, digits.length, digest);
	for (i = 0; i < length; i++)
		bytes[i] = i ? digest[i % DIGEST_SIZE] : 0x02;
}

/* No two of these ranges have an address with the same last 28 bits. */
static bool is_private(uint32_t address)
{
	return address >> 24 == 10 || address >> 20 == 0xac1 || address >> 16 == 0xc0a8 ||
	       address >> 22 == 0x191 || address >> 17 == 0x6309 || address >> 16 == 0xa9fe;
}

/*
 * Into 240.0.0.0/4, which no network routes. Each bit is flipped or not by the bits before it, so
 * subnets stay subnets, and no two private addresses get one stand-in. A digest has a bit for
 * each start of a 7-bit group.
 */
static void replace_ipv4(struct redactor *redactor, uint8_t bytes[4])
{
	uint32_t address = (uint32_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
	uint32_t rest = is_private(address) ? address | 0xfU << 28 : address, flips = 0;
	uint8_t digest[DIGEST_SIZE];
	unsigned int start = 1;
	uint32_t before;
	int bit;

	/* Unspecified, loopback, multicast, and masks. */
	if (!bytes[0] || bytes[0] == 127 || bytes[0] >> 4 == 0xe || bytes[0] == 255)
		return;
	/* Otherwise it is also the number 10 or 192, in the other byte order. */
	if (!is_all(bytes + 1, 3, 0))
		learn_number(redactor, bytes, 4);
	if (redactor->is_learning)
		return;
	for (bit = 27; bit >= 0; bit--) {
		if (bit % 7 == 6) {
			before = htonl(rest >> (bit + 1) | (uint32_t)bit << 25);
			keyed_digest(redactor->key, "ipv4", &before, sizeof(before), digest);
			start = 1;
		}
		flips |= (uint32_t)(digest[start / 8] >> start % 8 & 1) << bit;
		start = start << 1 | (rest >> bit & 1);
	}
	address = htonl((address ^ flips) | 0xfU << 28);
	memcpy(bytes, &address, 4);
}

static void replace_ipv6(struct redactor *redactor, uint8_t bytes[GID_SIZE])
{
	uint8_t network[DIGEST_SIZE], whole[DIGEST_SIZE];

	if (is_all(bytes, 10, 0) && is_all(bytes + 10, 2, 0xff)) {
		replace_ipv4(redactor, bytes + 12);
	} else if (!memcmp(bytes, LINK_LOCAL_PREFIX, 8)) {
		replace_number(redactor, bytes + 8, GUID_SIZE);
	} else if (!is_all(bytes, 15, 0) && !(bytes[0] == 0xff && is_all(bytes + 2, 13, 0))) {
		learn_number(redactor, bytes, 8);
		learn_number(redactor, bytes + 8, 8);
		keyed_digest(redactor->key, "network", bytes, 8, network);
		keyed_digest(redactor->key, "ipv6", bytes, GID_SIZE, whole);
		memcpy(network, DOCUMENTATION_PREFIX, sizeof(DOCUMENTATION_PREFIX) - 1);
		memcpy(bytes, network, 8);
		if (!is_all(bytes + 8, 8, 0))
			memcpy(bytes + 8, whole, 8);
	}
}

bool parse_ipv4(const char *text, uint8_t bytes[4])
{
	unsigned long part;
	char *end;
	int i;

	for (i = 0; i < 4; i++, text = end + 1) {
		part = strtoul(text, &end, 10);
		if (!isdigit((unsigned char)*text) || part > 255 || *end != (i < 3 ? '.' : '\0'))
			return false;
		bytes[i] = part;
	}
	return true;
}

void hide_address(struct redactor *redactor, const char *value, struct text *out)
{
	char text[INET6_ADDRSTRLEN];
	uint8_t bytes[GID_SIZE];

	if (parse_ipv4(value, bytes)) {
		replace_ipv4(redactor, bytes);
		text_add(out, "%s", inet_ntop(AF_INET, bytes, text, sizeof(text)));
	} else if (inet_pton(AF_INET6, value, bytes) == 1) {
		replace_ipv6(redactor, bytes);
		text_add(out, "%s", inet_ntop(AF_INET6, bytes, text, sizeof(text)));
	} else {
		text_add(out, "address-");
		add_digest(out, redactor->key, "name", value, STAND_IN_DIGITS);
	}
}

static void add_bytes(struct text *out, const uint8_t *bytes, size_t length, size_t group,
		      char separator)
{
	size_t i;

	for (i = 0; i < length; i++) {
		if (i && i % group == 0)
			text_append(out, &separator, 1);
		text_add(out, "%02x", bytes[i]);
	}
}

void hide_link_address(struct redactor *redactor, const char *value, struct text *out)
{
	size_t length = 0, first = strcspn(value, ":.-"), group = first > 2 ? 2 : 1;
	const char *at = value;
	unsigned long number;
	uint8_t bytes[32];
	char *end;

	for (; *at && length + group <= sizeof(bytes); at = *end ? end + 1 : end) {
		number = strtoul(at, &end, 16);
		if (group == 2)
			bytes[length++] = number >> 8;
		bytes[length++] = number;
	}
	/* An IPoIB address ends with its port's GUID. */
	if (length > GID_SIZE)
		learn_number(redactor, bytes + length - GUID_SIZE, GUID_SIZE);
	if (length != GUID_SIZE || memcmp(bytes, LINK_LOCAL_PREFIX, GUID_SIZE) != 0)
		replace_number(redactor, bytes, length);
	add_bytes(out, bytes, length, group, value[first]);
}

void hide_id(struct redactor *redactor, const char *value, struct text *out)
{
	AUTO_FREE char *lower = copy_string(value);
	size_t i, start = out->length;

	for (i = 0; lower[i]; i++)
		lower[i] = (char)tolower((unsigned char)lower[i]);
	add_digest(out, redactor->key, "id", lower, i);
	for (i = 0; start + i < out->length; i++) {
		if (value[i] == '-')
			out->data[start + i] = '-';
	}
	if (out->length > start)
		learn_name(redactor, value, out->data + start);
}

static const char *without_0x(const char *value)
{
	return value + (strncasecmp(value, "0x", 2) ? 0 : 2);
}

void hide_guid(struct redactor *redactor, const char *value, struct text *out)
{
	const char *digits = without_0x(value);
	size_t i, count = strlen(digits);
	size_t length = count > 16 ? GID_SIZE : count == 12 ? MAC_SIZE : GUID_SIZE;
	uint8_t bytes[GID_SIZE] = {};
	char digit[2] = "";

	text_append(out, value, digits - value);
	if (count > 16 && count != 32) {
		hide_id(redactor, digits, out);
		return;
	}
	for (i = 0; i < count; i++) {
		digit[0] = digits[count - 1 - i];
		bytes[length - 1 - i / 2] |= strtoul(digit, NULL, 16) << i % 2 * 4;
	}
	if (length == GID_SIZE)
		replace_ipv6(redactor, bytes);
	else
		replace_number(redactor, bytes, length);
	add_bytes(out, bytes, length, length, 0);
}

void hide_bare_number(struct redactor *redactor, const char *value, struct text *out)
{
	const char *digits = without_0x(value), *significant = digits + strspn(digits, "0");
	bool is_counter = !value[strspn(value, DECIMAL)] && strlen(value) <= MAX_COUNTER_DIGITS;
	bool is_kernel_address = strlen(digits) == 16 && !strncasecmp(digits, "ff", 2);
	bool may_be_guid = strlen(significant) > 12 && !is_counter && !is_kernel_address;
	AUTO_FREE char *lower = copy_string(significant);
	size_t i;

	for (i = 0; lower[i]; i++)
		lower[i] = (char)tolower((unsigned char)lower[i]);
	if (may_be_guid || map_find(&redactor->numbers, lower))
		hide_guid(redactor, value, out);
	else
		hide_known_names(redactor, value, out);
}
