/* SPDX-License-Identifier: GPL-2.0 */
/* What becomes of each kind of value that is no address. */
#ifndef TOOL_COLLECT_REDACT_VALUES_H
#define TOOL_COLLECT_REDACT_VALUES_H

#include "collect/redact/redactor.h"

hider keep;
hider withhold;
/* Keeps a version, here and wherever else it looks like an IPv4 address. */
hider keep_version;
/* A dotted quad in free text, which may be a version that the dump holds. */
hider hide_quad;
/* One that the words before it call a version. */
hider hide_likely_version;

hider hide_name;
hider hide_host;
hider hide_device;
hider hide_interface;
hider hide_program;
/* An NQN, an IQN, or a subsystem's name in any other form. */
hider hide_storage_name;
hider hide_path;
/* As hide_path(), but its words are not looked for elsewhere. */
hider hide_mentioned_path;
hider hide_command_line;
hider hide_kernel_command_line;

#endif
