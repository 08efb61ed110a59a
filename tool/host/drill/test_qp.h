/* SPDX-License-Identifier: GPL-2.0 */
/* Fails a QP of our own, with no packet to any other host. */
#ifndef TOOL_HOST_DRILL_TEST_QP_H
#define TOOL_HOST_DRILL_TEST_QP_H

#include <stdint.h>

/* Returns NULL once the QP with the number *@qpn is destroyed, or else what went wrong. */
const char *fail_test_qp(const char *device, uint32_t *qpn);

#endif
