/* SPDX-License-Identifier: GPL-2.0 */
/* One QP, as a row of a table and as a full report. */
#ifndef TOOL_REPORT_QP_H
#define TOOL_REPORT_QP_H

#include "report/diagnosis.h"
#include "report/print.h"

extern const struct column qp_columns[];

/* The keys that every command has for a QP, but for its verdict. */
void put_qp(json *object, const struct observation *qp);
/* Those, its verdict from its own record, and with -d all that "show" has. */
json *qp_row(const struct observation *qp);
/* Its diagnosis, every key of its record, and its events. @qp must have its record. */
json *qp_report(const struct observation *qp);
void draw_qp_report(FILE *out, json *report);
/* One line: when, which, whose, why and the verdict. */
void draw_qp_line(FILE *out, json *row);
/* An array of qp_row(). */
void draw_qp_list(FILE *out, json *rows);
/* Only the headline and the diagnosis of a qp_report(). */
void draw_qp_verdict(FILE *out, json *report);

#endif
