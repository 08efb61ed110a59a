// SPDX-License-Identifier: GPL-2.0
/* RFC 5040 section 7.2, RFC 5041 section 7.2, RFC 5044 section 8 and RFC 6581 section 9 */
#include "codes/table.h"
#include "codes/terminate.h"

enum {
	LAYER_RDMAP,
	LAYER_DDP,
	LAYER_MPA,
	LAYERS
};

#define TYPES 3
#define CODES 10
#define CODE_UNSPECIFIED 0xff

const char *qperr_terminate_layer_words(unsigned int layer)
{
	static const char *const layers[LAYERS] = { "RDMAP", "DDP", "MPA" };

	return layer < LAYERS ? layers[layer] : NULL;
}

const char *qperr_terminate_type_words(unsigned int layer, unsigned int type)
{
	static const char *const types[LAYERS][TYPES] = {
		{ "local catastrophic error", "remote protection error", "remote operation error" },
		{ "local catastrophic error", "tagged buffer error", "untagged buffer error" },
		{ "error" },
	};

	return layer < LAYERS && type < TYPES ? types[layer][type] : NULL;
}

const char *qperr_terminate_code_words(unsigned int layer, unsigned int type, unsigned int code)
{
	static const char *const codes[LAYERS][TYPES][CODES] = {
		[LAYER_RDMAP][1] = { "invalid STag", "out of bounds", "missing access right",
				     "STag of another PD",
				     "offset wraps", [9] = "STag cannot be invalidated" },
		[LAYER_RDMAP][2] = { [5] = "invalid version",
				     "unexpected opcode",
				     "stream failure",
				     "global failure",
				     "STag cannot be invalidated" },
		[LAYER_DDP][1] = { "invalid STag", "out of bounds", "STag of another PD",
				   "offset wraps", "invalid version" },
		[LAYER_DDP][2] = { [1] = "invalid queue number",
				   "no receive buffer",
				   "sequence number out of range",
				   "invalid message offset",
				   "message too long for the buffer",
				   "invalid version" },
		[LAYER_MPA][0] = { [1] = "TCP connection lost",
				   "CRC error",
				   "marker mismatch",
				   "invalid request or reply",
				   "local failure",
				   "too few IRD resources",
				   "no matching RTR option" },
	};

	if (layer >= LAYERS || type >= TYPES)
		return NULL;
	if (layer == LAYER_RDMAP && code == CODE_UNSPECIFIED)
		return "unspecified";
	return code < CODES ? codes[layer][type][code] : NULL;
}
