// SPDX-License-Identifier: GPL-2.0
#include <arpa/inet.h>
#include <ctype.h>
#include <stdlib.h>

#include "base/map.h"
#include "base/memory.h"
#include "collect/redact.h"
#include "model/keys.h"

#define HEX "0123456789abcdefABCDEF"
#define ALPHANUMERIC HEX "ghijklmnopqrstuvwxyzGHIJKLMNOPQRSTUVWXYZ"
#define MAPPED_PREFIX "\0\0\0\0\0\0\0\0\0\0\xff\xff"

enum name_kind {
	NAME_IPV4,
	NAME_IPV6,
	NAME_LINK,
	NAME_GUID,
	NAME_STORAGE,
	NAME_COMMAND,
	NAME_KINDS
};

struct redactor {
	struct map originals[NAME_KINDS];
	struct map host_names;
	unsigned int salt; /* keeps two hosts' stand-in names apart, for a merge */
	struct text out;
};

/* Each of these returns how many bytes at @at it has replaced, or 0. */
typedef size_t replacer(struct redactor *redactor, const char *at, char before);

/* strspn(), up to more than any address, so that a long run does not take quadratic time. */
static size_t span(const char *at, const char *accepted)
{
	size_t length = 0;

	while (length < INET6_ADDRSTRLEN && at[length] && strchr(accepted, at[length]))
		length++;
	return length;
}

/* From 1, in the order of first sight. */
static unsigned int number_for(struct redactor *redactor, enum name_kind kind, const char *at,
			       size_t length)
{
	AUTO_FREE char *original = copy_bytes(at, length);

	return map_add(&redactor->originals[kind], original)->index + 1;
}

/* In the range that is reserved for benchmarks. */
static uint32_t stand_in_ipv4(struct redactor *redactor, const void *address)
{
	char text[INET_ADDRSTRLEN];

	inet_ntop(AF_INET, address, text, sizeof(text));
	if (starts_with(text, "0.") || starts_with(text, "127.") || starts_with(text, "255."))
		return inet_addr(text);
	return htonl((198U << 24 | 18U << 16) +
		     number_for(redactor, NAME_IPV4, text, strlen(text)));
}

static size_t replace_ipv4(struct redactor *redactor, const char *at, char before)
{
	char text[INET_ADDRSTRLEN] = "";
	struct in_addr address;
	size_t length = 0;
	int part;

	for (part = 0; part < 4 && isdigit((unsigned char)at[length]); part++) {
		length += span(at + length, "0123456789");
		length += part < 3 && at[length] == '.';
	}
	if (part < 4 || isdigit((unsigned char)before) || length >= sizeof(text))
		return 0;
	memcpy(text, at, length);
	if (inet_pton(AF_INET, text, &address) != 1)
		return 0;
	address.s_addr = stand_in_ipv4(redactor, &address);
	text_add(&redactor->out, "%s", inet_ntoa(address));
	return length;
}

static void write_ipv6(struct redactor *redactor, struct in6_addr *address)
{
	char text[INET6_ADDRSTRLEN];

	inet_ntop(AF_INET6, address, text, sizeof(text));
	if (!memcmp(address, MAPPED_PREFIX, 12)) {
		address->s6_addr32[3] = stand_in_ipv4(redactor, &address->s6_addr32[3]);
		text_add(&redactor->out, "%s", inet_ntop(AF_INET6, address, text, sizeof(text)));
	} else if (IN6_IS_ADDR_UNSPECIFIED(address) || IN6_IS_ADDR_LOOPBACK(address) ||
		   equals(text, "fe80::")) {
		text_add(&redactor->out, "%s", text);
	} else {
		text_add(&redactor->out, "%s::%x",
			 IN6_IS_ADDR_LINKLOCAL(address) ? "fe80" : "2001:db8",
			 number_for(redactor, NAME_IPV6, text, strlen(text)));
	}
}

/* The longest start that is an address: a port or a colon may follow. */
static size_t replace_ipv6(struct redactor *redactor, const char *at, char before)
{
	size_t length = isalnum((unsigned char)before) ? 0 : span(at, HEX ":.");
	char text[INET6_ADDRSTRLEN];
	struct in6_addr address;

	if (!memchr(at, ':', length < 5 ? length : 5))
		return 0;
	for (length = length < sizeof(text) ? length : sizeof(text) - 1; length > 2; length--) {
		memcpy(text, at, length);
		text[length] = '\0';
		if (!isalnum((unsigned char)at[length]) &&
		    inet_pton(AF_INET6, text, &address) == 1) {
			write_ipv6(redactor, &address);
			return length;
		}
	}
	return 0;
}

static size_t count_groups(const char *at, size_t digits)
{
	size_t groups = 0;

	for (; strspn(at, HEX) == digits; at += digits + 1) {
		groups++;
		if (at[digits] != ':')
			break;
	}
	return groups;
}

/* A MAC or InfiniBand link address. */
static size_t replace_link_address(struct redactor *redactor, const char *at, char before)
{
	size_t groups = isalnum((unsigned char)before) ? 0 : count_groups(at, 2);
	unsigned int number;

	if (groups < 6 || starts_with(at, "ff:ff:ff:ff:ff:ff") ||
	    starts_with(at, "00:00:00:00:00:00 "))
		return 0;
	number = number_for(redactor, NAME_LINK, at, 3 * groups - 1);
	text_add(&redactor->out, "02:00:00:%02x:%02x:%02x", number >> 16, number >> 8 & 0xff,
		 number & 0xff);
	return 3 * groups - 1;
}

/* With colons; or bare, as SRP and the kernel's log have GUIDs and port ids. */
static size_t replace_guid(struct redactor *redactor, const char *at, char before)
{
	size_t length = span(at, HEX);

	if (isalnum((unsigned char)before) && before != 'x')
		return 0;
	if (count_groups(at, 4) == 4)
		length = 19;
	else if (length != 16 && length != 32)
		return 0;
	text_add(&redactor->out, length == 19 ? "0000:0000:0000:%04x" : "%016x",
		 number_for(redactor, NAME_GUID, at, length));
	return length;
}

static size_t replace_storage_name(struct redactor *redactor, const char *at, char before)
{
	size_t length;

	if (isalnum((unsigned char)before) ||
	    (!starts_with(at, "nqn.") && !starts_with(at, "iqn.")) ||
	    starts_with(at, "nqn.2014-08.org.nvmexpress.discovery"))
		return 0;
	for (length = strspn(at, ALPHANUMERIC ".:-_"); strchr(".:", at[length - 1]); length--)
		;
	text_add(&redactor->out, "%.3s.2000-01.example:name-%u", at,
		 number_for(redactor, NAME_STORAGE, at, length));
	return length;
}

static size_t replace_host_name(struct redactor *redactor, const char *at, char before)
{
	size_t i, length;

	for (i = 0; !isalnum((unsigned char)before) && i < redactor->host_names.count; i++) {
		length = strlen(redactor->host_names.entries[i]->key);
		if (strncasecmp(at, redactor->host_names.entries[i]->key, length) != 0 ||
		    isalnum((unsigned char)at[length]))
			continue;
		while (at[length] == '.' && isalpha((unsigned char)at[length + 1]))
			length += 1 + strspn(at + length + 1, ALPHANUMERIC "-");
		text_add(&redactor->out, "host-%04x-%zu", redactor->salt, i + 1);
		return length;
	}
	return 0;
}

static size_t replace_command_line(struct redactor *redactor, const char *at, char before)
{
	const char *key = starts_with(at, "cmdline: ") ? "cmdline: " : "ommand line: ";
	size_t length;

	if (!starts_with(at, key))
		return 0;
	length = strcspn(at, "\n");
	text_add(&redactor->out, "%scommand-%u", key,
		 number_for(redactor, NAME_COMMAND, at, length));
	return length;
}

static void learn_host_name(struct redactor *redactor, const char *at)
{
	AUTO_FREE char *name = copy_bytes(at, strspn(at, ALPHANUMERIC "-_"));

	if (strlen(name) > strspn(name, HEX) ||
	    (*name && isalpha((unsigned char)*name) && at[strlen(name)] != ':'))
		map_add(&redactor->host_names, name);
}

/* Our own, and those that the kernel's log gives for NFS servers. */
static void learn_host_names(struct redactor *redactor, const struct dump *dump)
{
	static const char *const markers[] = { "nfs: server ", "NFS: server ", "NFSv4 server " };
	const struct text *log = dump_member(dump, "kernel.log");
	AUTO_FREE char *host = dump_property(dump, "host");
	AUTO_FREE char *load_id = dump_property(dump, "load_id");
	const char *at;
	size_t i;

	redactor->salt = strtoul(load_id ?: "", NULL, 16) & 0xffff;
	learn_host_name(redactor, host ?: "");
	for (i = 0; log && i < ARRAY_SIZE(markers); i++) {
		for (at = log->data; (at = strstr(at, markers[i])); at++)
			learn_host_name(redactor, at + strlen(markers[i]));
	}
}

static const struct key_row *key_of_line(const char *line)
{
	AUTO_FREE char *name = copy_bytes(line, strcspn(line, ":\n"));

	return key_named(name);
}

/* A host may be called "server" or "error": such words keep their meaning in a record. */
static bool may_name_hosts(const char *member, const char *line)
{
	if (equals(member, "manifest"))
		return starts_with(line, "host: ");
	if (equals(member, "failures") || equals(member, "others"))
		return key_of_line(line)->flags & NAMES_HOST;
	return !equals(member, "counters") && !equals(member, "events");
}

static size_t replace(struct redactor *redactor, const char *at, char before, bool host_names)
{
	static replacer *const replacers[] = {
		replace_command_line, replace_storage_name, replace_link_address,
		replace_ipv6,	      replace_ipv4,	    replace_guid,
	};
	size_t i, length = 0;

	for (i = 0; i < ARRAY_SIZE(replacers) && !length; i++)
		length = replacers[i](redactor, at, before);
	return length || !host_names ? length : replace_host_name(redactor, at, before);
}

static void redact_member(struct redactor *redactor, struct member *member)
{
	const char *at = member->content.data, *end = at + member->content.length;
	bool host_names = false;
	char before = '\n';
	size_t length;

	text_clear(&redactor->out);
	for (; at && at < end; at += length ?: 1, before = at[-1]) {
		if (before == '\n')
			host_names = may_name_hosts(member->name, at);
		length = replace(redactor, at, before, host_names && before != '\n');
		if (!length)
			text_append(&redactor->out, at, 1);
	}
	text_clear(&member->content);
	text_append(&member->content, redactor->out.data, redactor->out.length);
}

void dump_redact(struct dump *dump)
{
	struct redactor redactor = {};
	size_t i;

	learn_host_names(&redactor, dump);
	for (i = 0; i < dump->count; i++)
		redact_member(&redactor, &dump->members[i]);
	text_add(dump_member(dump, "manifest"), "redacted: yes\n");
	for (i = 0; i < NAME_KINDS; i++)
		map_free(&redactor.originals[i]);
	map_free(&redactor.host_names);
	text_free(&redactor.out);
}
