/* SPDX-License-Identifier: GPL-2.0 */
/* What each error looks like: syndrome, vendor syndrome, hardware syndrome. */
#ifndef MLX5_MODEL_SYNDROMES_H
#define MLX5_MODEL_SYNDROMES_H

#define SYNDROME(name, ...) ((struct syndrome){ MLX5_CQE_SYNDROME_##name, __VA_ARGS__ })

/* MEASURED */
#define FLUSHED SYNDROME(WR_FLUSH_ERR, 0xf9)
#define MOVED_TO_ERROR SYNDROME(WR_FLUSH_ERR, 0xf5)
#define BAD_LENGTH SYNDROME(LOCAL_LENGTH_ERR, 0xd7)
#define BAD_WQE SYNDROME(LOCAL_QP_OP_ERR, 0x68)
#define BAD_KEY_WITH_IMMEDIATE SYNDROME(LOCAL_ACCESS_ERR, 0xc2)
#define PEER_INVALID_REQUEST SYNDROME(REMOTE_INVAL_REQ_ERR, 0x8a)
#define PEER_ACCESS_ERROR SYNDROME(REMOTE_ACCESS_ERR, 0x88)
#define PEER_OPERATION_ERROR SYNDROME(REMOTE_OP_ERR, 0x89)
#define RETRIES_EXCEEDED SYNDROME(TRANSPORT_RETRY_EXC_ERR, 0x81)
#define RNR_RETRIES_EXCEEDED SYNDROME(RNR_RETRY_EXC_ERR, 0x87)

static inline struct syndrome bad_send_key(enum key_fault fault)
{
	return SYNDROME(LOCAL_PROT_ERR, fault == KEY_RIGHTS ? 0x33 :
					fault == KEY_RANGE  ? 0x53 :
							      0x52);
}

static inline struct syndrome bad_receive_key(enum key_fault fault)
{
	return SYNDROME(LOCAL_PROT_ERR, fault == KEY_RIGHTS ? 0x33 : 0x32);
}

/* The responder that refuses a peer's key calls that a local protection error. */
static inline struct syndrome refused_key(enum key_fault fault)
{
	static const u8 hardware[] = {
		[KEY_UNKNOWN] = 0x84, [KEY_FREE] = 0x93,   [KEY_OTHER_PD] = 0x95,
		[KEY_RANGE] = 0x9d,   [KEY_RIGHTS] = 0x9b,
	};

	return SYNDROME(LOCAL_PROT_ERR, fault >= KEY_RANGE ? 0x3b : 0x3a, hardware[fault]);
}

/* GUESS: all but 0x41, which a public report shows with some syndrome above 0x15. */
#define CQ_UNUSABLE SYNDROME(REMOTE_ABORTED_ERR, 0x41)
#define BAD_UMR SYNDROME(MW_BIND_ERR, 0x78)
#define REFUSED_REQUEST SYNDROME(REMOTE_INVAL_REQ_ERR)
#define INTERNAL_FAULT SYNDROME(LOCAL_QP_OP_ERR)

#endif
