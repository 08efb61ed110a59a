/* SPDX-License-Identifier: GPL-2.0 */
/* Messages on standard error. Whatever they quote is escaped. */
#ifndef TOOL_BASE_ERROR_H
#define TOOL_BASE_ERROR_H

#include <stdarg.h>

#define PRINTF(position) PRINTF_##position
#define PRINTF_1 __attribute__((format(printf, 1, 2)))
#define PRINTF_2 __attribute__((format(printf, 2, 3)))
#define PRINTF_3 __attribute__((format(printf, 3, 4)))
#define PRINTF_4 __attribute__((format(printf, 4, 5)))

/* If it is not 0, every fatal error exits with this status instead of its own. */
extern int error_status;

PRINTF(1) void warn(const char *format, ...);
__attribute__((format(printf, 1, 0))) void warn_with_list(const char *format, va_list arguments);
/* The only way in which code below commands/ ends the program. */
__attribute__((noreturn)) void out_of_memory(void);

#endif
