/* SPDX-License-Identifier: GPL-2.0 */
/* Fails a QP of our own, with no packet to any other host. Any problem is fatal. */
#ifndef TOOL_HOST_TEST_QP_H
#define TOOL_HOST_TEST_QP_H

#include <stdint.h>

/* Returns its number, once it is destroyed. */
uint32_t sacrifice_qp(const char *device);

#endif
