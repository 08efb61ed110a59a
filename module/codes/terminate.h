/* SPDX-License-Identifier: GPL-2.0 */
/* The three numbers of iWARP's TERMINATE. Each function returns NULL for an undefined value. */
#ifndef RDMA_QPERR_CODES_TERMINATE_H
#define RDMA_QPERR_CODES_TERMINATE_H

const char *qperr_terminate_layer_words(unsigned int layer);
const char *qperr_terminate_type_words(unsigned int layer, unsigned int type);
const char *qperr_terminate_code_words(unsigned int layer, unsigned int type, unsigned int code);

#endif
