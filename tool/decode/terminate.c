// SPDX-License-Identifier: GPL-2.0
#include "base/memory.h"
#include "codes/terminate.h"
#include "decode/terminate.h"

#define ANY (-1)
#define MAX_FIELD 0xff
#define BAD_KEY                                                                                  \
	"A READ or WRITE named memory that its STag (rkey) does not cover.",                     \
	{                                                                                        \
		HYP_BAD_RKEY,                                                                    \
			"the region was invalidated or freed too early, or the range or rights " \
			"are wrong",                                                             \
			CHECK_MRS                                                                \
	}

/* The first row that fits is used. A title is given only where the code's own words will not do. */
static const struct advice {
	int layer, type, code;
	const char *meaning;
	struct likely_cause cause;
	const char *title;
} advice[] = {
	{ 0, 1, ANY, BAD_KEY },
	{ 1, 1, 0, BAD_KEY,
	  "DDP tagged buffer error, invalid STag (on siw, also a missing right)" },
	{ 1, 1, ANY, BAD_KEY },
	{ 1,
	  2,
	  2,
	  "A SEND found no receive posted (on siw, also one that is too small). iWARP has no RNR "
	  "retry.",
	  { HYP_NO_RECEIVE_POSTED, "the receiver posts too few or too small buffers",
	    CHECK_PEER_LOG } },
	{ 1,
	  2,
	  5,
	  "A SEND did not fit the receive buffer.",
	  { HYP_RECEIVE_TOO_SMALL, "the two ends disagree on the message size", CHECK_PEER_LOG },
	  "DDP untagged buffer error, message too long" },
	{ 1,
	  2,
	  ANY,
	  "A SEND's header was invalid.",
	  { HYP_SETTINGS_MISMATCH, "a faulty peer", CHECK_PEER_LOG } },
	{ 0,
	  2,
	  7,
	  "The stream broke down; siw sends this for too many incoming READs.",
	  { HYP_SETTINGS_MISMATCH, "the ends disagree on how many READs may be in flight",
	    "ibv_devinfo -v | grep rd_atom" } },
	{ 0,
	  2,
	  9,
	  "A SEND with invalidate named a key that cannot be invalidated.",
	  { HYP_BAD_RKEY, "the key is stale", CHECK_MRS } },
	{ 0,
	  2,
	  ANY,
	  "A message was invalid.",
	  { HYP_SETTINGS_MISMATCH, "a faulty peer", CHECK_PEER_LOG } },
	{ 2,
	  0,
	  2,
	  "Data was damaged on the way, in spite of TCP's checksum.",
	  { HYP_BAD_LINK, "a faulty adapter or middlebox, or a buffer changed while it was sent",
	    "ethtool -S INTERFACE | grep -i err" },
	  "MPA CRC error" },
	{ 2,
	  0,
	  ANY,
	  "The framing or the connection's set-up failed.",
	  { HYP_SETTINGS_MISMATCH, "the ends disagree on MPA's options", CHECK_PEER_LOG } },
	{ 0,
	  0,
	  ANY,
	  "Its sender had a fault of its own.",
	  { HYP_PEER_FAILED_FIRST, "a bad work request there, such as a wrong lkey",
	    CHECK_PEER_LOG } },
	{ 1,
	  0,
	  ANY,
	  "Its sender had a fault of its own.",
	  { HYP_PEER_FAILED_FIRST, "a bad receive request there", CHECK_PEER_LOG } },
	{ ANY,
	  ANY,
	  ANY,
	  "No standard defines these values. Between siw and an adapter, layer and type may be "
	  "swapped.",
	  { HYP_UNDETERMINED, "its sender may have logged why", CHECK_PEER_LOG },
	  "an undefined layer or type" },
};

struct entry {
	struct entry *next;
	const struct advice *advice;
	const char *code_words;
	struct error_info info;
};

static bool fits(int wanted, int64_t value)
{
	return wanted == ANY || wanted == value;
}

static char *title_of(const struct advice *row, const char *code_words)
{
	if (row->title)
		return format_string("iWARP TERMINATE: %s", row->title);
	return format_string("iWARP TERMINATE: %s %s%s%s", qperr_terminate_layer_words(row->layer),
			     qperr_terminate_type_words(row->layer, row->type),
			     code_words ? ", " : "", code_words ?: "");
}

/* Made on first use, and then kept: errors are told apart by the address of their entry. */
static const struct error_info *entry_for(const struct advice *row, const char *code_words)
{
	static struct entry *entries;
	struct entry *entry;

	for (entry = entries; entry; entry = entry->next) {
		if (entry->advice == row && entry->code_words == code_words)
			return &entry->info;
	}
	entry = allocate(1, sizeof(*entry));
	*entry = (struct entry){ entries, row, code_words };
	entry->info = (struct error_info){
		.name = "TERMINATE",
		.title = title_of(row, code_words),
		.role = ROLE_CAUSE,
		.meaning = row->meaning,
		.other_end =
			"the end that sent the TERMINATE found the fault, and its QP failed too",
		.likely_causes = { row->cause },
	};
	entries = entry;
	return &entry->info;
}

const struct error_info *terminate_info(int64_t layer, int64_t type, int64_t code)
{
	const struct advice *row = advice;

	while (!fits(row->layer, layer) || !fits(row->type, type) || !fits(row->code, code))
		row++;
	if (row->title || code < 0 || code > MAX_FIELD)
		return entry_for(row, NULL);
	return entry_for(row, qperr_terminate_code_words(layer, type, code));
}
