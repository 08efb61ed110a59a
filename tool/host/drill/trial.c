// SPDX-License-Identifier: GPL-2.0
#include <poll.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/map.h"
#include "base/memory.h"
#include "base/paths.h"
#include "host/drill/trial.h"
#include "model/facts.h"

void conclude(struct trial *trial, enum assumption assumption, bool held, const char *seen, ...)
{
	struct finding *finding = &trial->findings->of[assumption];
	va_list arguments;
	char words[512];

	va_start(arguments, seen);
	vsnprintf(words, sizeof(words), seen, arguments);
	va_end(arguments);
	finding->result = held ? HELD : NOT_HELD;
	finding->seen = intern(words);
}

void leave_unchecked(struct trial *trial, enum assumption assumption, const char *reason)
{
	struct finding *finding = &trial->findings->of[assumption];

	finding->seen = finding->seen ?: reason;
}

/* Numbers are reused at once, so ours is the oldest record with it that is new enough. */
static struct record *read_record(const char *device, uint32_t qpn, double since)
{
	AUTO_FREE char *own_file = format_string(MODULE_DEBUGFS "/%s/%u", device, qpn);
	AUTO_FREE char *all = format_string(MODULE_DEBUGFS "/%s/records", device);
	AUTO_RECORDS struct records records = {};
	AUTO_TEXT struct text text = {};
	struct record *found;
	size_t i;

	/* On a busy device, a live QP may have no file of its own. */
	if (read_file(own_file, &text) && read_file(all, &text))
		return NULL;
	records_parse(&records, text.data, text.length);
	for (i = records.count; i--;) {
		found = records.items[i];
		if (record_number(found, KEY_QPN) == qpn && birth_mono(found) >= since) {
			records.items[i] = records.items[--records.count];
			return found;
		}
	}
	return NULL;
}

const struct record *await_record(struct trial *trial, uint32_t qpn, double since, enum key key,
				  double patience)
{
	double deadline = monotonic_now() + patience;
	struct record *record = read_record(trial->device, qpn, since);

	while (!record_get(record, key) && monotonic_now() < deadline) {
		if (record)
			record_free(record);
		poll(NULL, 0, 250);
		record = read_record(trial->device, qpn, since);
	}
	if (record)
		records_add(&trial->records, record);
	return record;
}
