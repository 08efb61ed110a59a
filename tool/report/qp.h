/* SPDX-License-Identifier: GPL-2.0 */
/* One QP, as a row of a table and as a full report. */
#ifndef TOOL_REPORT_QP_H
#define TOOL_REPORT_QP_H

#include "diagnose/diagnosis.h"
#include "report/print.h"

extern const struct column qp_columns[];

/* The keys that every command has for a QP, but for its verdict. */
void put_qp(json *object, const struct record *record);
/* Those, its verdict from its own record, and with -d all that "show" has. */
json *qp_row(const struct record *record);
/* Its diagnosis, every key of its record, and its events. */
json *qp_report(const struct record *record);
void draw_qp_report(FILE *out, json *report);
/* One line: when, which, whose, why and the verdict. */
void draw_qp_line(FILE *out, json *row);

#endif
