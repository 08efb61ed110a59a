// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/progress.h"
#include "base/text.h"

/* Allocates nothing, since it also reports a lack of memory. */
int error_status;

void warn_with_list(const char *format, va_list arguments)
{
	char message[1024];
	const char *at;

	vsnprintf(message, sizeof(message), format, arguments);
	fflush(stdout);
	progress_clear();
	fputs("rdma-qperr: ", stderr);
	for (at = message; *at; at++)
		fprintf(stderr, is_printable(*at) ? "%c" : "\\x%02x", (unsigned char)*at);
	fputc('\n', stderr);
}

void warn(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	warn_with_list(format, arguments);
	va_end(arguments);
}

void out_of_memory(void)
{
	warn("out of memory");
	exit(error_status ?: EXIT_FAILURE);
}
