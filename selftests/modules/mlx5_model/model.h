/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A software ConnectX adapter for tests in a virtual machine.
 *
 * One thread plays all the hardware, under model_lock. Where neither the drivers' source nor the
 * InfiniBand specification settles a behaviour, a comment says MEASURED (by others, on a real
 * adapter: see docs/adapter-model.md) or GUESS.
 */
#ifndef MLX5_MODEL_H
#define MLX5_MODEL_H

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/irq_work.h>
#include <linux/mlx5/cq.h>
#include <linux/mlx5/driver.h>
#include <linux/mlx5/qp.h>
#include <linux/pci.h>
#include <linux/sizes.h>
#include <linux/xarray.h>

#include "compat/layouts.h"

#define MAX_ADAPTERS 4

/* BAR 0 holds the initialization segment, then the MSI-X table, then one page for each UAR. */
#define BAR_SIZE SZ_8M
#define MSIX_TABLE_OFFSET 0x3000
#define MSIX_PBA_OFFSET 0x3800
#define MSIX_VECTORS 32
#define FIRST_UAR 4

/* The thread looks often just after it found work, and seldom when idle. */
#define SHORTEST_NAP_US 50
#define LONGEST_NAP_US 2000

#define COMMAND_SLOTS 32
#define MAX_OPCODE 0xc00
#define NUMBER_MASK 0xffffff /* of QP numbers, PSNs and CQ counters */
#define SM_LID 0x100
#define DEFAULT_PKEY 0xffff

/* A queue or a registered buffer in the host's memory. */
struct buffer {
	u64 *pages;
	u32 page_count;
	u8 page_shift;
	u64 offset;
};

/* How an error is reported: in a completion, in the QP's context, or in both. */
struct syndrome {
	u8 code;
	u8 vendor;
	u8 hardware;
	u8 hardware_type;
};

struct eq {
	struct buffer ring;
	u64 events;
	u32 produced;
	u16 vector;
	u8 log_size;
};

struct cq {
	struct buffer ring;
	__be32 *doorbell;
	u32 number, eqn;
	u32 produced, last_solicited;
	u8 log_size, log_stride;
	enum {
		CQ_IDLE,
		CQ_ARMED,
		CQ_ARMED_SOLICITED
	} arm;
	bool ignores_overrun, broken, has_notified;
};

struct srq {
	struct buffer ring;
	__be32 *doorbell;
	u32 pd;
	u16 consumed, next;
	u8 log_size, log_stride;
	bool cyclic;
};

struct qp {
	struct adapter *adapter;
	struct list_head node;
	struct buffer ring;
	__be32 *doorbell;
	u32 context[MLX5_ST_SZ_DW(qpc)]; /* what software set; the fields below override it */
	u32 number;
	u8 state, type;
	struct syndrome error;

	u32 sq_offset, sq_size, rq_size; /* bytes, blocks of 64 bytes, entries */
	u16 sq_done, rq_done;
	u32 next_send_psn, last_acked_psn, next_rcv_psn;
	u8 retries_left, rnr_retries_left;
	bool awaiting_ack, established, first_flush;
	ktime_t resume_at;

	bool cut, stalled; /* injected */
};

#define QPC(qp, field) MLX5_GET(qpc, (qp)->context, field)

/* Objects that are no more than a number come last. */
enum object_kind {
	OBJECT_EQ,
	OBJECT_CQ,
	OBJECT_QP,
	OBJECT_SRQ,
	OBJECT_MKEY,
	OBJECT_UMEM,
	OBJECT_COUNTER_SET,
	OBJECT_PD,
	OBJECT_UAR,
	OBJECT_XRCD,
	OBJECT_XRC_SRQ,
	OBJECT_DOMAIN,
	OBJECT_UCTX,
	OBJECT_KINDS
};

struct opcode_state {
	u32 count;
	u32 delay_us; /* injected */
	u8 status; /* injected */
};

struct command_queue {
	struct mlx5_cmd_layout *slots;
	unsigned long accepted, unannounced;
	ktime_t unannounced_at;
	ktime_t due[COMMAND_SLOTS];
};

struct adapter {
	unsigned int index;

	phys_addr_t bar;
	void __iomem *registers;
	u8 config[PCI_CFG_SPACE_SIZE];
	struct pci_sysdata sysdata;
	struct resource window, bus_numbers;
	struct pci_bus *bus;
	struct irq_work interrupt;
	unsigned long pending_vectors;

	enum {
		FIRMWARE_RUNNING,
		FIRMWARE_HUNG,
		FIRMWARE_DEAD,
		FIRMWARE_UNPLUGGED
	} firmware;
	u32 heartbeat;
	struct command_queue queue;
	struct opcode_state opcodes[MAX_OPCODE];
	u32 syndrome_queries;

	struct xarray objects[OBJECT_KINDS];
	u32 next_number[OBJECT_KINDS];
	struct list_head qps, groups;
	struct qp *gsi;

	u16 lid;
	u16 times_down;
	bool port_down, cut, stalled; /* injected */
};

#define COUNT_IN(layout, qp, name) counter_add(qp, MLX5_BYTE_OFF(layout, name))
#define COUNT(qp, name) COUNT_IN(query_q_counter_out, qp, name)

/* Both mailboxes are padded with zeros to MAILBOX_MIN. A handler returns MLX5_CMD_STAT_*. */
#define MAILBOX_MIN SZ_1K
struct command {
	struct adapter *adapter;
	void *in, *out;
	u32 in_size, out_size;
	u16 opcode;
};

/* One whole message on the wire: the model does not split it into packets. */
struct message {
	u8 opcode; /* MLX5_OPCODE_* */
	bool solicited;
	__be32 immediate;
	void *data;
	u32 length;
	u16 source_lid;
	u32 source_qpn;

	/* Reliable only. */
	u8 transport; /* MLX5_QP_ST_* of the sender */
	u64 dc_key;
	u32 psn, packets, mtu;
	u32 rkey;
	u64 address;

	/* Datagrams only. */
	u32 qkey;
	const struct ib_grh *grh;
};

enum reply {
	REPLY_ACK,
	REPLY_NONE,
	REPLY_NOT_READY,
	REPLY_INVALID_REQUEST,
	REPLY_ACCESS_ERROR,
	REPLY_OPERATION_ERROR,
};

enum access {
	LOCAL_READ,
	LOCAL_WRITE,
	REMOTE_READ,
	REMOTE_WRITE
};

enum key_fault {
	KEY_GOOD,
	KEY_UNKNOWN,
	KEY_FREE,
	KEY_OTHER_PD,
	KEY_RANGE,
	KEY_RIGHTS
};

/* main.c */
extern struct mutex model_lock; /* guards every adapter */
extern struct adapter *adapters[MAX_ADAPTERS];
extern bool has_syndrome, syndrome_after_cqe;

/* pci.c */
int pci_add_adapter(struct adapter *adapter);
void pci_remove_adapter(struct adapter *adapter);
void pci_plug(struct adapter *adapter);

/* irq.c */
extern struct irq_domain *msi_domain;
int irq_setup(void);
void irq_cleanup(void);
void irq_init_adapter(struct adapter *adapter);
void irq_raise(struct adapter *adapter, unsigned int vector);
void irq_retry(struct adapter *adapter);

/* firmware.c */
void firmware_boot(struct adapter *adapter);
void firmware_die(struct adapter *adapter, u8 syndrome);
void firmware_vanish(struct adapter *adapter);
bool firmware_poll(struct adapter *adapter);

/* commands.c */
u8 command_run(struct command *cmd);
const char *command_name(u16 opcode);
u32 command_object(const struct command *cmd);
u8 object_add(struct command *cmd, enum object_kind kind, void *object, u32 *number);
void *object_find(struct adapter *adapter, enum object_kind kind, u32 number);
void objects_init(struct adapter *adapter);
void objects_clear(struct adapter *adapter);

/* caps.c */
u8 query_hca_cap(struct command *cmd);
u8 query_issi(struct command *cmd);
u8 query_adapter(struct command *cmd);

/* port.c */
u64 port_guid(const struct adapter *adapter);
void port_gid(const struct adapter *adapter, union ib_gid *gid);
void port_set_down(struct adapter *adapter, bool down);
u8 query_vport_context(struct command *cmd);
u8 query_vport_gid(struct command *cmd);
u8 query_vport_pkey(struct command *cmd);
u8 access_register(struct command *cmd);

/* counters.c */
u8 alloc_q_counter(struct command *cmd);
u8 query_q_counter(struct command *cmd);
void free_counter_set(void *object);
void counter_add(struct qp *qp, size_t offset);

/* eq.c */
u8 create_eq(struct command *cmd);
void free_eq(void *object);
void eq_post(struct adapter *adapter, struct eq *eq, struct mlx5_eqe *eqe);
struct eq *eq_for_event(struct adapter *adapter, u8 type);
void event_post(struct adapter *adapter, struct mlx5_eqe *eqe);

/* cq.c */
u8 create_cq(struct command *cmd);
void free_cq(void *object);
void cq_complete(struct qp *qp, u32 cqn, struct mlx5_cqe64 *cqe, bool solicited);
void cq_complete_error(struct qp *qp, bool send, u16 index, u8 opcode, struct syndrome error);
void cq_overrun(struct qp *qp, u32 cqn);
bool cq_poll_doorbells(struct adapter *adapter);

/* memory.c */
void *host_memory(u64 address);
u8 buffer_from_list(struct buffer *buffer, struct command *cmd, const void *list, u8 log_page_size,
		    u8 page_offset, size_t size);
u8 buffer_from_umem(struct buffer *buffer, struct command *cmd, u32 umem, u64 offset, size_t size);
void *buffer_at(const struct buffer *buffer, u64 offset);
__be32 *doorbell_record(struct command *cmd, bool in_umem, u32 umem, u64 address);
u8 create_umem(struct command *cmd);
void free_umem(void *object);

/* mkey.c */
u8 create_mkey(struct command *cmd);
void free_mkey(void *object);
enum key_fault mkey_copy(struct adapter *adapter, u32 pd, u32 key, u64 address, void *data,
			 u32 length, enum access access);
bool mkey_invalidate(struct adapter *adapter, u32 key);
bool mkey_reconfigure(struct qp *qp, const struct mlx5_wqe_ctrl_seg *ctrl, const void *end);

/* qp.c */
u8 create_qp(struct command *cmd);
u8 modify_qp(struct command *cmd);
u8 query_qp(struct command *cmd);
void free_qp(void *object);
void qp_event(struct qp *qp, u8 type);
void qp_fail(struct qp *qp, struct syndrome error);
void qp_fail_with_event(struct qp *qp, struct syndrome error, u8 type);

static inline u16 qp_posted(const struct qp *qp, int which)
{
	return be32_to_cpu(READ_ONCE(qp->doorbell[which]));
}

/* Whether it sends requests that must be answered. */
static inline bool qp_is_reliable(const struct qp *qp)
{
	return qp->type == MLX5_QP_ST_RC || qp->type == MLX5_QP_ST_XRC ||
	       qp->type == MLX5_QP_ST_DCI;
}

/* dct.c */
u8 create_dct(struct command *cmd);
u8 drain_dct(struct command *cmd);

/* srq.c */
u8 create_srq(struct command *cmd);
void free_srq(void *object);
void *srq_take(struct srq *srq, u16 *index);

/* requester.c */
bool requester_poll(struct qp *qp, ktime_t now);

/* responder.c */
enum reply responder_receive(struct qp *qp, struct message *message);
void responder_receive_datagram(struct qp *qp, const struct message *message);
bool responder_flush(struct qp *qp);

/* subnet.c */
struct qp *subnet_find_peer(struct qp *from, u16 lid, u32 number);
void subnet_send_datagram(struct qp *from, const struct mlx5_av *av, struct message *message);
u8 attach_to_group(struct command *cmd);
u8 detach_from_group(struct command *cmd);
void subnet_forget_qp(struct qp *qp);

/* control.c */
void control_setup(void);
void control_cleanup(void);

#endif
