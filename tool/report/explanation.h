/* SPDX-License-Identifier: GPL-2.0 */
/* What "explain" and "decode" print. */
#ifndef TOOL_REPORT_EXPLANATION_H
#define TOOL_REPORT_EXPLANATION_H

#include "base/json.h"
#include "diagnose/error_groups.h"

void put_error_info(json *object, const struct error_info *info);
/* An array: the error to read first leads, with a summary, and consequences come last. */
json *explanation_report(const struct error_groups *groups);
void draw_explanation(FILE *out, json *errors);
/* One entry of that array, or anything that has put_error_info()'s keys. */
void draw_error_info(FILE *out, json *error, const char *prefix);

#endif
