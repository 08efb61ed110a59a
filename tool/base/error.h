/* SPDX-License-Identifier: GPL-2.0 */
/* Messages on standard error. Whatever they quote is escaped. */
#ifndef TOOL_BASE_ERROR_H
#define TOOL_BASE_ERROR_H

#define EXIT_USAGE 2
#define PRINTF(index) __attribute__((format(printf, index, (index) + 1)))

PRINTF(1) void warn(const char *format, ...);
PRINTF(1) __attribute__((noreturn)) void die(const char *format, ...);
PRINTF(1) __attribute__((noreturn)) void die_of_usage(const char *format, ...);

#endif
