/* SPDX-License-Identifier: GPL-2.0 */
/* Where a sos report keeps its logs. */
#ifndef TOOL_INPUT_LOG_SOS_H
#define TOOL_INPUT_LOG_SOS_H

#include "model/log_line.h"

/* If a folder on @path is named as a report, gives its host and the rest of @path; or NULL. */
const char *path_in_sos_report(const char *path, char host[LOG_NAME_SIZE]);
/* @path is within the report. Returns struct log_line's copy, or -1 if the file is no log. */
int sos_log_copy(const char *path);

#endif
