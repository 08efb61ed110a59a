/* SPDX-License-Identifier: GPL-2.0 */
/* Takes the lines of one file out of their wrappers: JSON, the journal's export, CRI and kmsg. */
#ifndef TOOL_INPUT_LOG_UNWRAP_H
#define TOOL_INPUT_LOG_UNWRAP_H

#include "base/input.h"
#include "input/log/envelope.h"
#include "input/log/reader.h"

/* Each line is judged by itself, since people paste several kinds together. */
void unwrap_file(struct log_reader *reader, struct input *input, const struct log_file *file);

#endif
