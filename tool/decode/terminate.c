// SPDX-License-Identifier: GPL-2.0
#include "base/memory.h"
#include "decode/terminate.h"

#define ANY (-1)
#define SENT_BY_FINDER "the end that sent the TERMINATE found the fault, and its QP failed too"
#define ROW(layer, type, code, title, meaning, cause, check)                         \
	{                                                                            \
		layer, type, code,                                                   \
		{                                                                    \
			"TERMINATE", "iWARP TERMINATE: " title, ROLE_CAUSE, meaning, \
				SENT_BY_FINDER,                                      \
			{                                                            \
				{                                                    \
					cause, check                                 \
				}                                                    \
			}                                                            \
		}                                                                    \
	}
#define KEY_ROW(layer, code, title)                                                            \
	ROW(layer, 1, code, title,                                                             \
	    "A READ or WRITE named memory that its STag (rkey) does not cover.",               \
	    "the region was invalidated or freed too early, or the range or rights are wrong", \
	    CHECK_MRS)

static const struct {
	int layer, type, code;
	struct topic topic;
} terminates[] = {
	KEY_ROW(0, 0, "RDMAP remote protection error, invalid STag"),
	KEY_ROW(0, 1, "RDMAP remote protection error, out of bounds"),
	KEY_ROW(0, 2, "RDMAP remote protection error, missing access right"),
	KEY_ROW(0, 3, "RDMAP remote protection error, STag of another PD"),
	KEY_ROW(0, 9, "RDMAP remote protection error, STag cannot be invalidated"),
	KEY_ROW(0, ANY, "RDMAP remote protection error"),
	KEY_ROW(1, 0, "DDP tagged buffer error, invalid STag (on siw, also a missing right)"),
	KEY_ROW(1, 1, "DDP tagged buffer error, out of bounds"),
	KEY_ROW(1, 2, "DDP tagged buffer error, STag of another PD"),
	KEY_ROW(1, ANY, "DDP tagged buffer error"),
	ROW(1, 2, 2, "DDP untagged buffer error, no receive buffer",
	    "A SEND found no receive posted (on siw, also one that is too small). iWARP has no RNR "
	    "retry.",
	    "the receiver posts too few or too small buffers", CHECK_PEER_LOG),
	ROW(1, 2, 5, "DDP untagged buffer error, message too long",
	    "A SEND did not fit the receive buffer.", "the two ends disagree on the message size",
	    CHECK_PEER_LOG),
	ROW(1, 2, ANY, "DDP untagged buffer error", "A SEND's header was invalid.", "a faulty peer",
	    CHECK_PEER_LOG),
	ROW(0, 2, 7, "RDMAP remote operation error, stream failure",
	    "The stream broke down; siw sends this for too many incoming READs.",
	    "the ends disagree on how many READs may be in flight",
	    "ibv_devinfo -v | grep rd_atom"),
	ROW(0, 2, 9, "RDMAP remote operation error, STag cannot be invalidated",
	    "A SEND with invalidate named a key that cannot be invalidated.", "the key is stale",
	    CHECK_MRS),
	ROW(0, 2, ANY, "RDMAP remote operation error", "A message was invalid.", "a faulty peer",
	    CHECK_PEER_LOG),
	ROW(2, 0, 2, "MPA CRC error", "Data was damaged on the way, in spite of TCP's checksum.",
	    "a faulty adapter or middlebox, or a buffer changed while it was sent",
	    "ethtool -S INTERFACE | grep -i err"),
	ROW(2, 0, ANY, "MPA error", "The framing or the connection's set-up failed.",
	    "the ends disagree on MPA's options", CHECK_PEER_LOG),
	ROW(0, 0, ANY, "RDMAP local catastrophic error", "Its sender had a fault of its own.",
	    "a bad work request there, such as a wrong lkey", CHECK_PEER_LOG),
	ROW(1, 0, ANY, "DDP local catastrophic error", "Its sender had a fault of its own.",
	    "a bad receive request there", CHECK_PEER_LOG),
	ROW(ANY, ANY, ANY, "an undefined layer or type",
	    "No standard defines these values. Between siw and an adapter, layer and type may be "
	    "swapped.",
	    "its sender may have logged why", CHECK_PEER_LOG),
};

static bool fits(int wanted, int64_t value)
{
	return wanted == ANY || wanted == value;
}

const struct topic *terminate_topic(int64_t layer, int64_t type, int64_t code)
{
	size_t i = 0;

	while (!fits(terminates[i].layer, layer) || !fits(terminates[i].type, type) ||
	       !fits(terminates[i].code, code))
		i++;
	return &terminates[i].topic;
}
