// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/memory.h"
#include "input/bystanders.h"

/* Each is kept as a mask, and the words in which it differs from the one before. */
#define WORDS (sizeof(struct bystander) / sizeof(uint32_t))
#define MASK_BYTES ((WORDS + 7) / 8)
#define MARKS 3

void bystanders_add(struct bystanders *bystanders, const struct bystander *bystander)
{
	uint32_t words[WORDS], before[WORDS];
	uint8_t mask[MASK_BYTES] = {};
	size_t i, count = 0;

	memcpy(words, bystander, sizeof(words));
	memcpy(before, &bystanders->last, sizeof(before));
	memcpy(&bystanders->last, words, sizeof(words));
	for (i = 0; i < WORDS; i++) {
		if (words[i] != before[i]) {
			mask[i / 8] |= 1 << i % 8;
			words[count++] = words[i];
		}
	}
	text_append(&bystanders->packed, mask, sizeof(mask));
	text_append(&bystanders->packed, words, count * sizeof(*words));
	bystanders->count++;
}

static const char *unpack_one(const char *mask, struct bystander *bystander)
{
	const char *next = mask + MASK_BYTES;
	size_t i;

	for (i = 0; i < WORDS; i++) {
		if (mask[i / 8] >> i % 8 & 1) {
			memcpy((char *)bystander + i * sizeof(uint32_t), next, sizeof(uint32_t));
			next += sizeof(uint32_t);
		}
	}
	return next;
}

static uint64_t mix(uint64_t a, uint64_t b)
{
	uint64_t product = (a * 0x9e3779b97f4a7c15ULL + b) * 0xff51afd7ed558ccdULL;

	return product ^ product >> 29;
}

/*
 * Two ends that can be paired share one of these marks, which are 0 where too little is known.
 * Addresses are interned. A mark that is shared by chance only keeps one QP more.
 */
static void mark_connection(const struct observation *qp, uint64_t marks[MARKS])
{
	const struct endpoint *a = &qp->local, *b = &qp->peer;

	marks[0] = b->qpn < 0 ? 0 : mix(a->qpn, (uintptr_t)a->gid) + mix(b->qpn, (uintptr_t)b->gid);
	marks[1] = a->first_psn <= 0 ? 0 : mix(a->qpn, a->first_psn) + mix(b->qpn, b->first_psn);
	marks[2] = a->service_port < 0 ? 0 :
					 mix(a->service_port, (uintptr_t)a->address) +
						 mix(b->service_port, (uintptr_t)b->address);
}

void connections_add(struct connections *connections, const struct observation *qp)
{
	uint64_t marks[MARKS];
	size_t i;

	mark_connection(qp, marks);
	for (i = 0; i < MARKS; i++) {
		connections->marks = grow(connections->marks, connections->count, sizeof(*marks));
		connections->marks[connections->count] = marks[i];
		connections->count += !!marks[i];
	}
}

static int by_mark(const void *left, const void *right)
{
	uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;

	return (a > b) - (a < b);
}

static bool is_wanted(struct connections *wanted, const struct observation *qp)
{
	uint64_t marks[MARKS];
	size_t i;

	if (!wanted->is_sorted)
		sort(wanted->marks, wanted->count, sizeof(*marks), by_mark);
	wanted->is_sorted = true;
	mark_connection(qp, marks);
	for (i = 0; wanted->count && i < MARKS; i++) {
		if (marks[i] &&
		    bsearch(&marks[i], wanted->marks, wanted->count, sizeof(*marks), by_mark))
			return true;
	}
	return false;
}

static bool is_first_of_its_kind(struct map *seen, const struct observation *qp)
{
	AUTO_FREE char *key = format_string("%s %s %jd %jd", qp->local.address ?: "",
					    qp->local.gid ?: "", qp->local.lid, qp->pid);
	size_t before = seen->count;

	return map_add(seen, key)->index == before;
}

void bystanders_unpack(struct bystanders *bystanders, struct connections *wanted,
		       void (*take)(void *context, const struct bystander *bystander),
		       void *context)
{
	const char *next = bystanders->packed.data;
	AUTO_MAP struct map seen = {};
	struct bystander bystander;

	memset(&bystander, 0, sizeof(bystander));
	for (; bystanders->count; bystanders->count--) {
		next = unpack_one(next, &bystander);
		if (!wanted || is_first_of_its_kind(&seen, &bystander.qp) ||
		    is_wanted(wanted, &bystander.qp))
			take(context, &bystander);
	}
	text_free(&bystanders->packed);
}
