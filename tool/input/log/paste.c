// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdio.h>

#include "base/memory.h"
#include "decode/drivers.h"
#include "input/log/paste.h"
#include "input/log/pattern.h"
#include "input/log/timestamp.h"

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

static const struct {
	const char *from;
	char to; /* or NUL, to drop it */
} substitutions[] = {
	{ "\xc2\xa0", ' ' },	  { "\xe2\x80\xaf", ' ' },  { "\xe2\x80\x87", ' ' },
	{ "\xe2\x80\x89", ' ' },  { "\xe3\x80\x80", ' ' },  { "\xa0", ' ' },
	{ "\xc3\x97", 'x' },	  { "\xd7", 'x' },	    { "\xe2\x80\x93", '-' },
	{ "\xe2\x80\x91", '-' },  { "\xe2\x88\x92", '-' },  { "\xe2\x80\x98", '\'' },
	{ "\xe2\x80\x99", '\'' }, { "\xe2\x80\x9c", '"' },  { "\xe2\x80\x9d", '"' },
	{ "\xef\xbb\xbf", '\0' }, { "\xe2\x80\x8b", '\0' }, { "&gt;", '>' },
	{ "&lt;", '<' },	  { "&nbsp;", ' ' },	    { "=3D", '=' },
	{ "#011", ' ' },	  { "#012", ' ' },	    { "#015", ' ' },
	{ "\\n", ' ' },		  { "\\u003c", '<' },	    { "\\u003e", '>' },
};

/* Itself, or as syslog, an editor or JSON shows it. */
static size_t colour_code_length(const char *at)
{
	static const char *const starts[] = { "\033[",	"#033[",    "^[[", "\\033[",
					      "\\x1b[", "\\u001b[", "\\e[" };
	size_t i, length;

	for (i = 0; i < ARRAY_SIZE(starts); i++) {
		if (!starts_with(at, starts[i]))
			continue;
		length = strlen(starts[i]);
		length += strspn(at + length, DIGITS ";:?");
		return length + !!isalpha((unsigned char)at[length]);
	}
	return 0;
}

/* Returns how many bytes at @at stand for *@byte. */
static size_t read_character(const char *at, char *byte)
{
	size_t i, length;

	*byte = *at;
	if (is_printable(*at) && !strchr("#^\\&=", *at))
		return 1;
	length = colour_code_length(at);
	if (length) {
		*byte = '\0';
		return length;
	}
	for (i = 0; i < ARRAY_SIZE(substitutions); i++) {
		if (*substitutions[i].from == *at && starts_with(at, substitutions[i].from)) {
			*byte = substitutions[i].to;
			return strlen(substitutions[i].from);
		}
	}
	if (!is_printable(*at))
		*byte = *at & 0x80 ? '?' : ' ';
	return 1;
}

void clean_line(const char *raw, size_t length, struct text *clean)
{
	const char *at = raw;
	size_t used = 0;
	char byte;

	text_clear(clean);
	text_append(clean, raw, length);
	while (at < raw + length) {
		if (isalnum((unsigned char)*at)) {
			clean->data[used++] = *at++;
			continue;
		}
		at += read_character(at, &byte);
		if (byte &&
		    (used ? byte != ' ' || clean->data[used - 1] != ' ' : !strchr(" >|", byte)))
			clean->data[used++] = byte;
	}
	used -= used && clean->data[used - 1] == ' ';
	clean->data[used] = '\0';
	clean->length = used;
}

static size_t host_length(const char *at)
{
	return isalnum((unsigned char)*at) ? strspn(at, LETTERS DIGITS ".-_") : 0;
}

/* "HOST:PID:", as NCCL and UCX have it. */
static bool is_host_and_pid(const char *at)
{
	size_t length = host_length(at),
	       digits = at[length] == ':' ? strspn(at + length + 1, DIGITS) : 0;

	return isalpha((unsigned char)*at) && digits && !memchr(at, '_', length) &&
	       (at[length + 1 + digits] == ':' || starts_with(at + length + 1 + digits, " :"));
}

/* "TIME HOST TAG:", "[SECONDS] HOST kernel:" or "HOST: [SECONDS]". */
static const char *host_in_prefix(const char *line)
{
	const char *at = after_time_of_day(line), *tag = strcasestr(line, " kernel: ");

	if (tag && tag < line + 2L * PREFIX_LENGTH && !memchr(line, WRAP, tag - line)) {
		for (at = tag; at > line && at[-1] != ' '; at--)
			;
		return at + host_length(at) == tag && isalpha((unsigned char)*at) ? at : NULL;
	}
	if (!at)
		return starts_with(line + host_length(line), ": [") && has_timestamp(line) ? line :
											     NULL;
	at += strspn(at, DIGITS ".,+-:Z");
	if (*line == '[' || *at++ != ' ' || !isalpha((unsigned char)*at) ||
	    at[host_length(at)] != ' ')
		return NULL;
	tag = at + host_length(at) + 1;
	tag += host_length(tag);
	return *tag == '[' && starts_with(tag + 1 + strspn(tag + 1, DIGITS), "]:") ? at : NULL;
}

void find_host(const char *line, char host[LOG_NAME_SIZE])
{
	const char *at, *found = host_in_prefix(line);

	for (at = line; !found && *at && *at != WRAP && at < line + 3L * PREFIX_LENGTH; at++) {
		if ((at == line || strchr(" [:", at[-1])) && is_host_and_pid(at) &&
		    (strcasestr(at, "NCCL") || (at > line && at[-1] == '[')))
			found = at;
	}
	snprintf(host, LOG_NAME_SIZE, "%.*s", found ? (int)host_length(found) : 0, found ?: "");
}

/* An RDMA device, an NVMe controller or an IPoIB interface. */
static size_t device_length(const char *at)
{
	if (!isalpha((unsigned char)*at))
		return 0;
	return device_name_length(at)			?:
		       numbered_name_length(at, "nvme") ?:
							  numbered_name_length(at, "ib");
}

static size_t pci_address_length(const char *at)
{
	static const char shape[] = "xxxx:xx:xx.x";
	size_t i;

	for (i = 0; shape[i]; i++) {
		if (shape[i] == 'x' ? !isxdigit((unsigned char)at[i]) : at[i] != shape[i])
			return 0;
	}
	return i;
}

void find_device(const char *line, const char *limit, char device[LOG_NAME_SIZE])
{
	const char *at;
	size_t length;

	*device = '\0';
	for (at = line; at < limit; at++) {
		if (at > line && (isalnum((unsigned char)at[-1]) || at[-1] == '@'))
			continue;
		length = device_length(at) ?: *device ? 0 : pci_address_length(at);
		if (length)
			snprintf(device, LOG_NAME_SIZE, "%.*s", (int)length, at);
		if (length && device_length(at))
			return;
	}
}
