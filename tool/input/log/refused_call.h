/* SPDX-License-Identifier: GPL-2.0 */
/* A refused call and its errno, in any program's words. */
#ifndef TOOL_INPUT_LOG_REFUSED_CALL_H
#define TOOL_INPUT_LOG_REFUSED_CALL_H

#include "decode/calls.h"
#include "input/log/expression.h"
#include "input/log/log_error.h"

/* The call that @text names, or CALL_NONE. @words, unless NULL, gets the words that name it. */
enum call call_in(struct span text, struct span *words);
/* The errno that @text gives by its text, its name or its number; 0 if it gives none. */
int errno_in(struct span text);
/* The same, but never by number. */
int errno_in_words(struct span text);
/* These take an errno of either sign, or 0. */
void add_errno(struct log_error *error, int64_t number);
void set_refused_call(struct log_error *error, enum call call, int64_t number);

#endif
