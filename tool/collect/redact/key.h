/* SPDX-License-Identifier: GPL-2.0 */
/* The secret that stand-ins are made from. Without it, a guess at an original cannot be checked. */
#ifndef TOOL_COLLECT_REDACT_KEY_H
#define TOOL_COLLECT_REDACT_KEY_H

#include "base/text.h"

#define DIGEST_SIZE 32

struct redact_key {
	uint8_t bytes[DIGEST_SIZE];
};

/* From the file at @path; or a random one, if that is NULL. Returns NULL, or what went wrong. */
const char *redact_key_load(struct redact_key *key, const char *path);
/* HMAC-SHA-256. Each @purpose has digests of its own. */
void keyed_digest(const struct redact_key *key, const char *purpose, const void *bytes,
		  size_t length, uint8_t digest[DIGEST_SIZE]);
/* The first @digits hex digits of the digest of @string. */
void add_digest(struct text *out, const struct redact_key *key, const char *purpose,
		const char *string, size_t digits);

#endif
