/* SPDX-License-Identifier: GPL-2.0 */
/* All that a record says about a QP. These are copies: nothing here points at the QP. */
#ifndef RDMA_QPERR_BASE_FACTS_H
#define RDMA_QPERR_BASE_FACTS_H

#include <linux/if.h>
#include <linux/sched.h>
#include <rdma/ib_verbs.h>

#include "codes/probe.h"
#include "codes/share.h"
#include "rdma_qperr.h"
#include "rdma_qperr_provider.h"
#include "rules/cause.h"

#define QPERR_OWNER_MAX 32
#define QPERR_REJECT_DATA_MAX 32
#define QPERR_STATE_UNKNOWN U8_MAX
#define QPERR_PSN_MASK 0xffffff

enum qperr_role {
	QPERR_ROLE_UNKNOWN,
	QPERR_ROLE_CLIENT,
	QPERR_ROLE_SERVER
};

enum qperr_cm_call {
	QPERR_CM_CONNECT,
	QPERR_CM_ACCEPT,
	QPERR_CM_REJECT,
	QPERR_CM_DISCONNECT,
};

/* Things that a reader should know, above all what could not be seen. */
enum qperr_note {
	QPERR_NOTE_ADOPTED,
	QPERR_NOTE_CLOSING_AT_LOAD,
	QPERR_NOTE_NO_IB_QP,
	QPERR_NOTE_SEEN_LATE,
	QPERR_NOTE_INFERRED,
	QPERR_NOTE_PROCESS_DIED,
	QPERR_NOTE_DEVICE_REMOVED,
	QPERR_NOTE_COMPANION_GONE,
	QPERR_NOTE_RESET,
	QPERR_NOTE_NO_STACK,
	QPERR_NOTE_QUERY_OFF,
	QPERR_NOTE_QUERY_UNSAFE,
	QPERR_NOTE_QUERY_TYPE,
	QPERR_NOTE_QUERY_NO_CHANCE,
	QPERR_NOTE_QUERY_SKIPPED,
	QPERR_NOTE_QUERY_FAILED,
	QPERR_NOTE_SYNDROME_UNSUPPORTED,
	QPERR_NOTE_SYNDROME_SKIPPED,
	QPERR_NOTE_SYNDROME_FATAL,
	QPERR_NOTE_SYNDROME_FAILED,
	QPERR_NOTE_SYNDROME_TOO_LATE,
	QPERR_NOTES
};

struct qperr_owner {
	char name[QPERR_OWNER_MAX]; /* empty if unknown */
	u64 start_time; /* tells a process from a later one with its pid */
	pid_t pid;
	uid_t uid;
	bool user;
};

/* The interface that carries the QP. Its name and MTU are those of the time of the failure. */
struct qperr_interface {
	char name[IFNAMSIZ]; /* empty if unknown */
	u32 netns; /* its inode; 0 for the initial namespace */
	int index;
	u32 mtu;
};

enum qperr_unit_kind {
	QPERR_UNIT_NONE,
	QPERR_UNIT_NVME_CONTROLLER,
	QPERR_UNIT_SCSI_HOST
};

/* What a kernel ULP's QP serves. */
struct qperr_unit {
	u64 inode; /* of its folder in sysfs, which tells it from a later one of that name */
	u32 number;
	u8 kind;
};

struct qperr_address {
	u8 bytes[16] __aligned(4);
	u16 port;
	u8 family; /* AF_INET, AF_INET6, or 0 if unknown */
};

/* What a ULP's connect data says about the queue. */
struct qperr_queue_name {
	u16 queue;
	u16 controller;
	bool has_queue;
	bool has_controller;
};

struct qperr_connection {
	u64 established;
	struct qperr_address local;
	struct qperr_address peer;
	struct qperr_queue_name name;
	u8 role;
};

struct qperr_reject {
	s32 status; /* negative: an errno (iWARP); otherwise an IB CM reject reason */
	u8 data[QPERR_REJECT_DATA_MAX];
	u8 length; /* as given, even if more than we keep */
	bool seen;
	bool sent;
};

struct qperr_terminate {
	u8 layer;
	u8 type;
	u8 code;
	bool seen;
	bool sent;
};

struct qperr_path {
	u32 known; /* enum ib_qp_attr_mask */
	u32 peer_qpn;
	u32 sq_psn;
	u32 rq_psn;
	union ib_gid local_gid;
	union ib_gid peer_gid;
	u16 local_lid;
	u16 peer_lid;
	u16 pkey_index;
	u16 pkey;
	u8 gid_index;
	u8 gid_type;
	u8 traffic_class;
	u8 service_level;
	u8 mtu;
	u8 timeout;
	u8 retry_cnt;
	u8 rnr_retry;
	u8 min_rnr_timer;
	u8 access; /* enum ib_access_flags */
	bool has_peer_gid;
	bool has_local_gid : 1;
	bool has_netdev : 1; /* the GID belongs to the record's interface, as on RoCE */
};

/* What our GID index named when a move was refused. */
enum qperr_gid_entry {
	QPERR_GID_UNKNOWN,
	QPERR_GID_VALID,
	QPERR_GID_EMPTY,
	QPERR_GID_PAST_TABLE,
	QPERR_GID_NOT_GIVEN,
};

/* A move to RTR or RTS, until one succeeds. The record's path is the one that it asked for. */
struct qperr_refused_move {
	u16 error; /* 0 if there is none */
	u8 state;
	u8 gid_entry : 3;
	u8 look_up_owed : 1;
	u8 seen_by_wrapper : 1; /* so the probe on the core must not add it again */
};

/* The entries of a port's table that were in use. */
struct qperr_gid_table {
	u16 size;
	u8 count;
	bool cut_short;
	struct qperr_saved_gid {
		u8 raw[16];
		char netdev[IFNAMSIZ];
		u16 index;
		u8 type;
	} entries[];
};

/* 0 means unknown. */
struct qperr_depths {
	u32 send;
	u32 recv;
	u32 send_cq;
	u32 recv_cq;
	u32 srq;
};

/* The error of a CQ or SRQ that this QP uses. */
struct qperr_queue_fault {
	u32 number;
	u32 depth;
	u32 demand; /* the sum of the depths of the work queues that complete on the CQ */
	u32 qps;
	u8 fault; /* enum rdma_qperr_cq_fault */
	u8 syndrome;
	bool has_number : 1;
	bool has_syndrome : 1;
	bool send_cq : 1;
	bool recv_cq : 1;
	bool srq : 1;
};

struct qperr_syndrome {
	u32 last_acked_psn;
	u8 syndrome;
	u8 vendor_syndrome;
	u8 hw_type;
	u8 hw_syndrome;
	u8 status; /* enum ib_wc_status; 0 if the syndrome has no public meaning */
	bool vendor_documented;
	bool has_last_acked_psn;
	bool seen;
};

/* As in struct rdma_qperr_reason. */
struct qperr_adapter_reason {
	u32 code; /* 0 if there is none */
	u8 list;
	u8 status;
} __packed;

/* The latest. */
struct qperr_stall {
	u64 id; /* 0 if the QP never stalled */
	u64 began;
	u64 ended;
};

/* Whether the peer had acknowledged all that the QP sent, when its owner gave up. */
enum qperr_sends {
	QPERR_SENDS_UNKNOWN,
	QPERR_SENDS_ACKNOWLEDGED,
	QPERR_SENDS_WAITING,
};

struct qperr_teardown {
	u64 time; /* of the first step of teardown; 0 before it */
	char task[TASK_COMM_LEN];
	u32 sq_psn;
	u32 rq_psn;
	u8 queried_state;
	u8 exit_signal;
	u8 sends; /* enum qperr_sends */
	bool oom_killed;
	bool has_psns;
};

struct qperr_facts {
	u64 id; /* 0 until it fails */
	u64 folded_into;
	u64 storm; /* the id of the first failure in its holder's storm */
	const char *recovery; /* the function in which the owner gave up; in our own table */
	u64 created;
	u64 last_healthy; /* 0 if it was never seen well */
	u64 last_repeat;
	s64 wall_offset;
	struct qperr_cause cause;
	struct qperr_owner owner;
	struct qperr_connection connection;
	struct qperr_teardown teardown;
	struct qperr_path path;
	struct qperr_interface interface;
	struct qperr_refused_move refused;
	struct qperr_unit unit;
	struct qperr_depths depths;
	struct qperr_reject reject;
	struct qperr_queue_fault queue_fault;
	struct qperr_syndrome syndrome;
	struct qperr_stall stall;
	struct qperr_terminate terminate;
	struct qperr_adapter_reason adapter_reason;
	char label[RDMA_QPERR_LABEL_MAX];
	u32 qpn;
	u32 type;
	u32 notes;
	u32 repeats;
	u32 storm_index;
	u32 flushes;
	u32 vendor_err;
	u16 revision;
	u8 wc_status; /* of the first error completion; 0 if there was none */
	u8 port;
	u8 state;
	bool destroyed;
	bool unverified;
	bool routine : 1; /* an error ended it, which is no failure for now */
	bool device_faulty : 1; /* a companion says that a fault was behind the fatal event */
	bool address_gone : 1; /* the host no longer had its address when it failed */
};

static inline bool qperr_event_fails_qp(enum ib_event_type type)
{
	return type == IB_EVENT_QP_FATAL || type == IB_EVENT_QP_REQ_ERR ||
	       type == IB_EVENT_QP_ACCESS_ERR;
}

static inline bool qperr_is_connecting(u8 state, int mask)
{
	return mask & IB_QP_STATE && (state == IB_QPS_RTR || state == IB_QPS_RTS);
}

static inline bool qperr_is_probe(const struct qperr_owner *owner, const struct qperr_address *peer)
{
	return owner->user && peer->port == QPERR_PROBE_PORT;
}

/* Whose share of a limit the QP counts against. */
static inline u32 qperr_holder_of(const struct qperr_owner *owner)
{
	return owner->user ? owner->uid : QPERR_KERNEL_HOLDER;
}

/* What happened to the QP before its record began is not known. */
static inline bool qperr_is_older(const struct qperr_facts *facts)
{
	return facts->notes & (BIT(QPERR_NOTE_ADOPTED) | BIT(QPERR_NOTE_SEEN_LATE));
}

/* A flush is no reason: a move to ERR leaves that syndrome. */
static inline bool qperr_syndrome_explains(const struct qperr_syndrome *syndrome)
{
	return syndrome->syndrome && syndrome->status != IB_WC_WR_FLUSH_ERR;
}

static inline bool qperr_has_note(const struct qperr_facts *facts, enum qperr_note note)
{
	return facts->notes & BIT(note);
}

#endif
