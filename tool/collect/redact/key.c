// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <errno.h>
#include <gcrypt.h>

#include "base/map.h"
#include "collect/redact/key.h"

#define MIN_KEY_FILE 16
#define MAX_KEY_FILE 4096
#define HOW_TO_MAKE_ONE "make one with 'head -c 32 /dev/urandom | base64'"

const char *redact_key_load(struct redact_key *key, const char *path)
{
	unsigned char secret[MAX_KEY_FILE + 1];
	size_t length = 0;
	FILE *file;
	int err;

	gcry_check_version(NULL);
	if (!path) {
		gcry_randomize(key->bytes, sizeof(key->bytes), GCRY_STRONG_RANDOM);
		return NULL;
	}
	file = fopen(path, "re");
	if (file)
		length = fread(secret, 1, sizeof(secret), file);
	err = !file || ferror(file) ? errno : 0;
	if (file)
		fclose(file);
	if (err)
		return intern_format("cannot read the key %s: %s", path, strerror(err));
	if (length > MAX_KEY_FILE)
		return intern_format("the key %s has over 4,096 bytes; " HOW_TO_MAKE_ONE, path);
	/* A copy of a key may have gained or lost its line end. */
	while (length && isspace(secret[length - 1]))
		length--;
	if (length < MIN_KEY_FILE)
		return intern_format("the key %s has under 16 bytes; " HOW_TO_MAKE_ONE, path);
	gcry_md_hash_buffer(GCRY_MD_SHA256, key->bytes, secret, length);
	return NULL;
}

void keyed_digest(const struct redact_key *key, const char *purpose, const void *bytes,
		  size_t length, uint8_t digest[DIGEST_SIZE])
{
	const gcry_buffer_t parts[] = {
		{ .data = (void *)key->bytes, .len = sizeof(key->bytes) },
		{ .data = (void *)purpose, .len = strlen(purpose) + 1 },
		{ .data = (void *)bytes, .len = length },
	};

	if (gcry_md_hash_buffers(GCRY_MD_SHA256, GCRY_MD_FLAG_HMAC, digest, parts, 3))
		out_of_memory();
}

void add_digest(struct text *out, const struct redact_key *key, const char *purpose,
		const char *string, size_t digits)
{
	static const char hex[] = "0123456789abcdef";
	uint8_t digest[DIGEST_SIZE];
	size_t i;

	keyed_digest(key, purpose, string, strlen(string), digest);
	for (i = 0; i < digits && i / 2 < sizeof(digest); i++)
		text_append(out, &hex[i % 2 ? digest[i / 2] & 15 : digest[i / 2] >> 4], 1);
}
