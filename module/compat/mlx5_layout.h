/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of our commands that older headers lack, checked against the headers that have them. */
#ifndef RDMA_QPERR_COMPAT_MLX5_LAYOUT_H
#define RDMA_QPERR_COMPAT_MLX5_LAYOUT_H

#include <linux/mlx5/device.h>

#include "compat/features.h"

/* Like the kernel's own layouts, these have one byte for each bit. */
struct mlx5_ifc_qperr_cap_bits {
	u8 reserved_at_0[0x122];
	u8 qpc_extension[0x1];
	u8 reserved_at_123[0x150];
	u8 qp_error_syndrome[0x1];
	u8 reserved_at_274[0xc];
};

struct mlx5_ifc_qperr_query_in_bits {
	u8 opcode[0x10];
	u8 reserved_at_10[0x30];
	u8 qpc_ext[0x1];
	u8 reserved_at_41[0x7];
	u8 qpn[0x18];
	u8 reserved_at_60[0x20];
};

struct mlx5_ifc_qperr_query_out_bits {
	u8 reserved_at_0[0x8e0];
	u8 hw_error_syndrome[0x8];
	u8 hw_syndrome_type[0x4];
	u8 reserved_at_8ec[0x4];
	u8 vendor_error_syndrome[0x8];
	u8 syndrome[0x8];
	u8 reserved_at_900[0x580];
};

struct mlx5_ifc_qperr_counters_bits {
	u8 reserved_at_0[0x380];
	u8 req_rnr_retries_exceeded[0x20];
};

#ifdef HAVE_MLX5_ERROR_SYNDROME
#define QPERR_BIT_OF(layout, field) offsetof(struct mlx5_ifc_##layout##_bits, field)
#define QPERR_SYNDROME_BIT                                       \
	(QPERR_BIT_OF(query_qp_out, qp_pas_or_qpc_ext_and_pas) + \
	 QPERR_BIT_OF(qpc_extension_and_pas_list_in, qpc_data_extension.error_syndrome))

static_assert(QPERR_BIT_OF(qperr_cap, qpc_extension) == QPERR_BIT_OF(cmd_hca_cap, qpc_extension));
static_assert(QPERR_BIT_OF(qperr_cap, qp_error_syndrome) ==
	      QPERR_BIT_OF(cmd_hca_cap, qp_error_syndrome));
static_assert(QPERR_BIT_OF(qperr_query_in, qpc_ext) == QPERR_BIT_OF(query_qp_in, qpc_ext));
static_assert(QPERR_BIT_OF(qperr_query_in, qpn) == QPERR_BIT_OF(query_qp_in, qpn));
static_assert(MLX5_ST_SZ_BYTES(qperr_query_in) == MLX5_ST_SZ_BYTES(query_qp_in));
static_assert(MLX5_ST_SZ_BYTES(qperr_query_out) == MLX5_ST_SZ_BYTES(query_qp_out));
static_assert(QPERR_BIT_OF(qperr_query_out, hw_error_syndrome) ==
	      QPERR_SYNDROME_BIT + QPERR_BIT_OF(cqe_error_syndrome, hw_error_syndrome));
static_assert(QPERR_BIT_OF(qperr_query_out, hw_syndrome_type) ==
	      QPERR_SYNDROME_BIT + QPERR_BIT_OF(cqe_error_syndrome, hw_syndrome_type));
static_assert(QPERR_BIT_OF(qperr_query_out, vendor_error_syndrome) ==
	      QPERR_SYNDROME_BIT + QPERR_BIT_OF(cqe_error_syndrome, vendor_error_syndrome));
static_assert(QPERR_BIT_OF(qperr_query_out, syndrome) ==
	      QPERR_SYNDROME_BIT + QPERR_BIT_OF(cqe_error_syndrome, syndrome));
#endif

#endif
