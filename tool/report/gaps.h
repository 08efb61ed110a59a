/* SPDX-License-Identifier: GPL-2.0 */
/* What an answer leaves out, since the recorder could not keep it or could not see it. */
#ifndef REPORT_GAPS_H
#define REPORT_GAPS_H

#include "input/source.h"
#include "report/print.h"

/* print_answer() for an array, and then a line for each gap: beside JSON, on standard error. */
void print_with_gaps(json *answer, void (*draw)(FILE *out, json *answer),
		     const struct sources *sources);

#endif
