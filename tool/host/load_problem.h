/* SPDX-License-Identifier: GPL-2.0 */
/* Why one of our modules is not loaded. Nothing is loaded to find out. */
#ifndef TOOL_HOST_LOAD_PROBLEM_H
#define TOOL_HOST_LOAD_PROBLEM_H

/* The cause and the command that mends it, as one interned sentence. Never NULL. */
const char *load_problem(const char *module);

#endif
