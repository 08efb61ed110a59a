/* SPDX-License-Identifier: GPL-2.0 */
/* A verdict, with its evidence and the next step. */
#ifndef TOOL_REPORT_DIAGNOSIS_H
#define TOOL_REPORT_DIAGNOSIS_H

#include "base/json.h"
#include "diagnose/diagnosis.h"

/* "verdict", "confidence" and "rule". */
void put_verdict(json *object, const struct diagnosis *diagnosis);
/* Those, and "diagnosis" with the reasons. */
void put_diagnosis(json *object, const struct diagnosis *diagnosis);
/* -d overrides @is_brief. */
void draw_diagnosis(FILE *out, json *object, bool is_brief);

#endif
