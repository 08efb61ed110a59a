/* SPDX-License-Identifier: GPL-2.0 */
/* Completion statuses: enum ib_wc_status. */
#ifndef TOOL_DECODE_STATUS_H
#define TOOL_DECODE_STATUS_H

#include "decode/error_info.h"

enum {
	WC_LOC_LEN = 1,
	WC_LOC_QP_OP = 2,
	WC_LOC_PROT = 4,
	WC_FLUSH = 5,
	WC_MW_BIND = 6,
	WC_BAD_RESP = 7,
	WC_LOC_ACCESS = 8,
	WC_REM_INV_REQ = 9,
	WC_REM_ACCESS = 10,
	WC_REM_OP = 11,
	WC_RETRY_EXC = 12,
	WC_RNR_RETRY_EXC = 13,
	WC_REM_INV_RD_REQ = 15,
	WC_REM_ABORT = 16,
	WC_FATAL = 19,
	WC_RESP_TIMEOUT = 20,
	WC_GENERAL = 21,
	WC_TM = 22,
	WC_TM_RNDV_INCOMPLETE = 23,
	WC_STATUSES
};

/* Another way in which programs write a status. */
struct status_alias {
	const char *text;
	int status;
};

/* Ends with an empty one. */
extern const struct status_alias status_aliases[];

/* NULL if there is no such status. */
const struct error_info *status_info(int64_t status);
/* By name, text or alias, in any case and with any punctuation; -1 if there is none. */
int status_by_words(const char *words);

/* Whether the letters and digits of @words end with those of @name, in any case. */
bool ends_with_words(const char *words, const char *name);

#endif
