/* SPDX-License-Identifier: GPL-2.0 */
/* The sentences that tie the errors of some logs together. Each is a new string, or NULL. */
#ifndef TOOL_REPORT_LOG_SUMMARY_H
#define TOOL_REPORT_LOG_SUMMARY_H

#include "diagnose/log_story.h"

/* The one that an answer leads with. The story must have a chapter. */
char *summary_sentence(const struct story *story);
/* Which fault explains these timeouts. */
char *victims_sentence(const struct story *story, const struct chapter *timeouts);
/* Which peer most of the reports are about. */
char *peer_sentence(const struct chapter *chapter);

#endif
