/* SPDX-License-Identifier: GPL-2.0 */
/* Fields that mlx5_ifc.h lacks, in some kernels or in all. One byte stands for one bit. */
#ifndef MLX5_MODEL_LAYOUTS_H
#define MLX5_MODEL_LAYOUTS_H

/* Every command that makes or names an object has its number in the third word. */
struct mlx5_ifc_model_command_bits {
	u8 opcode[0x10];
	u8 uid[0x10];
	u8 reserved_at_20[0x10];
	u8 op_mod[0x10];
	u8 qpc_ext[0x1];
	u8 reserved_at_41[0x7];
	u8 object[0x18];
	u8 reserved_at_60[0x20];
};

struct mlx5_ifc_model_cap_bits {
	u8 reserved_at_0[0x122];
	u8 qpc_extension[0x1];
	u8 reserved_at_123[0x150];
	u8 qp_error_syndrome[0x1];
	u8 reserved_at_274[0xc];
};

struct mlx5_ifc_model_query_qp_out_bits {
	u8 reserved_at_0[0x8e0];
	u8 hw_error_syndrome[0x8];
	u8 hw_syndrome_type[0x4];
	u8 reserved_at_8ec[0x4];
	u8 vendor_error_syndrome[0x8];
	u8 syndrome[0x8];
};

struct mlx5_ifc_model_counters_bits {
	u8 reserved_at_0[0x380];
	u8 req_rnr_retries_exceeded[0x20];
};

/* Its name differs between kernels. */
struct mlx5_ifc_model_cqc_bits {
	u8 reserved_at_0[0xb8];
	u8 c_eqn[0x8];
};

/* In struct health_buffer: the byte whose top bit asks for a reset. */
#define HEALTH_SEVERITY_OFFSET 0x38

/* DEVX: a process names its queues by registered buffer (UMEM), in place of a list of pages. */
struct mlx5_ifc_model_create_qp_in_bits {
	u8 reserved_at_0[0x7e0];
	u8 dbr_umem_id[0x20];
	u8 wq_umem_offset[0x40];
	u8 wq_umem_id[0x20];
	u8 wq_umem_valid[0x1];
	u8 reserved_at_861[0x1f];
};

struct mlx5_ifc_model_create_cq_in_bits {
	u8 reserved_at_0[0xa0];
	u8 dbr_umem_id[0x20];
	u8 reserved_at_c0[0x1c0];
	u8 cq_umem_offset[0x40];
	u8 cq_umem_id[0x20];
	u8 cq_umem_valid[0x1];
	u8 reserved_at_2e1[0x1f];
};

struct mlx5_ifc_model_wq_bits {
	u8 reserved_at_0[0x140];
	u8 dbr_umem_id[0x20];
	u8 wq_umem_id[0x20];
	u8 wq_umem_offset[0x40];
};

#endif
