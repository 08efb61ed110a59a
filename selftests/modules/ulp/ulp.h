/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A ULP for tests only. It makes its QPs as IPoIB and SMC do: bare, on CQs of
 * its own, with no event handler unless it is asked for one.
 */
#ifndef QPERR_ULP_H
#define QPERR_ULP_H

#include <rdma/ib_verbs.h>

#define ULP_MAX_ARGUMENTS 6
#define ULP_PATIENCE (300 * HZ)

/* Everything on one device. All its QPs share the CQ. */
struct ulp_side {
	struct ib_device *ibdev;
	struct ib_pd *pd;
	struct ib_cq *cq;
	struct ib_srq *srq;
	struct ib_qp **qps;
	unsigned int count;
	union ib_gid gid;
	u32 lid;
	u8 mac[ETH_ALEN];
	u8 gid_index;
	bool core_cq;
};

struct ulp_settings {
	unsigned int cq_depth;
	unsigned int core_cq; /* from ib_alloc_cq() */
	unsigned int handlers;
	unsigned int srq;
	unsigned int like_bnxt; /* an SRQ's error names a QP */
	unsigned int unreliable;
	unsigned int timeout;
	unsigned int retry;
};

/* One for each open of the command file. Closing it destroys the QPs. */
struct ulp {
	struct list_head link;
	struct ulp_settings settings;
	struct ulp_side client;
	struct ulp_side server;
	struct ib_cm_id *listener;
	struct ib_cm_id *cm_ids[2];
	struct completion cm_answered;
	int cm_status;
	bool cm_accepts;
	u8 cm_reason;
	u8 cm_data[8];
	char owner[16]; /* as its PDs name it */
	char reply[512];
	void (*reset)(void *adapter, bool force); /* called once the command has ended */
	void *adapter_to_reset;
};

struct ulp_command {
	const char *name;
	unsigned int arguments;
	int (*run)(struct ulp *ulp, char **argv);
};

extern const struct ulp_command ulp_queue_commands[];
extern const struct ulp_command ulp_traffic_commands[];
extern const struct ulp_command ulp_inject_commands[];
extern const struct ulp_command ulp_cm_commands[];
extern const struct ulp_command ulp_measure_commands[];
extern const struct ulp_command ulp_disguise_commands[];

/* main.c */
struct ib_device *ulp_find_device(const char *name);
unsigned int ulp_number(const char *text);
__printf(2, 3) int ulp_reply(struct ulp *ulp, const char *format, ...);

/* queues.c */
void ulp_close(struct ulp *ulp);

/* traffic.c */
int ulp_post_write(struct ib_qp *qp);

/* ib_cm.c */
void ulp_cm_close(struct ulp *ulp);

#endif
