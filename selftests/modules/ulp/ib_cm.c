// SPDX-License-Identifier: GPL-2.0
/* Commands that connect the first QP of each side with ib_cm alone, as IPoIB and SRP do. */
#include <rdma/ib_cache.h>
#include <rdma/ib_cm.h>

#include "ulp.h"

#define SERVICE_ID cpu_to_be64(0x7e57000000000001ULL)
#define REFUSAL "busy"

static int advance(struct ib_cm_id *id, struct ib_qp *qp, enum ib_qp_state from,
		   enum ib_qp_state to)
{
	struct ib_qp_attr attr = {};
	int mask, err = 0;

	for (; from <= to && !err; from++) {
		attr.qp_state = from;
		err = ib_cm_init_qp_attr(id, &attr, &mask) ?: ib_modify_qp(qp, &attr, mask);
	}
	return err;
}

static int answer(struct ulp *ulp, struct ib_cm_id *id)
{
	struct ib_qp *qp = ulp->server.qps[0];
	struct ib_cm_rep_param reply = { .qp_num = qp->qp_num };

	if (!ulp->cm_accepts) {
		ib_send_cm_rej(id, ulp->cm_reason, NULL, 0, ulp->cm_data, sizeof(ulp->cm_data));
		return -ECONNREFUSED;
	}
	ulp->cm_ids[1] = id;
	if (!advance(id, qp, IB_QPS_INIT, IB_QPS_RTS))
		ib_send_cm_rep(id, &reply);
	return 0;
}

static int handle_event(struct ib_cm_id *id, const struct ib_cm_event *event)
{
	struct ulp *ulp = id->context;

	switch (event->event) {
	case IB_CM_REQ_RECEIVED:
		return answer(ulp, id);
	case IB_CM_REP_RECEIVED:
		if (!advance(id, ulp->client.qps[0], IB_QPS_INIT, IB_QPS_RTS))
			ib_send_cm_rtu(id, NULL, 0);
		return 0;
	case IB_CM_DREQ_RECEIVED:
		ib_send_cm_drep(id, NULL, 0);
		return 0;
	case IB_CM_REJ_RECEIVED:
		ulp->cm_status = event->param.rej_rcvd.reason;
		fallthrough;
	case IB_CM_RTU_RECEIVED:
	case IB_CM_DREP_RECEIVED:
		complete(&ulp->cm_answered);
		return 0;
	default:
		return 0;
	}
}

/* Replies with the reject's reason, or 0. */
static int await(struct ulp *ulp)
{
	if (!wait_for_completion_timeout(&ulp->cm_answered, ULP_PATIENCE))
		return -ETIMEDOUT;
	return ulp_reply(ulp, "%d", ulp->cm_status);
}

static int prepare(struct ulp *ulp, char **argv)
{
	if (!ulp->client.count || !ulp->server.count || ulp->cm_ids[0])
		return -EINVAL;
	ulp->cm_status = 0;
	ulp->cm_reason = IB_CM_REJ_CONSUMER_DEFINED;
	strscpy_pad(ulp->cm_data, REFUSAL, sizeof(ulp->cm_data));
	ulp->cm_accepts = !strcmp(argv[0], "accept");
	ulp->cm_ids[0] = ib_create_cm_id(ulp->client.ibdev, handle_event, ulp);
	if (IS_ERR(ulp->cm_ids[0]) || !strcmp(argv[0], "nobody"))
		return PTR_ERR_OR_ZERO(ulp->cm_ids[0]);
	/* Unlike ib_cm_listen(), this has one prototype on every kernel. */
	ulp->listener = ib_cm_insert_listen(ulp->server.ibdev, handle_event, SERVICE_ID);
	if (!IS_ERR(ulp->listener))
		ulp->listener->context = ulp;
	return PTR_ERR_OR_ZERO(ulp->listener);
}

/* No one header declares hex2bin() on every kernel. */
static int set_refusal(struct ulp *ulp, char **argv)
{
	char digits[3];
	int err = 0;
	size_t i;

	ulp->cm_reason = ulp_number(argv[0]);
	if (strlen(argv[1]) != 2 * sizeof(ulp->cm_data))
		return -EINVAL;
	for (i = 0; i < sizeof(ulp->cm_data) && !err; i++) {
		strscpy(digits, argv[1] + 2 * i, sizeof(digits));
		err = kstrtou8(digits, 16, &ulp->cm_data[i]);
	}
	return err;
}

static int request(struct ulp *ulp, char **argv)
{
	struct sa_path_rec path = {
		.sgid = ulp->client.gid,
		.dgid = ulp->server.gid,
		.hop_limit = 64,
		.reversible = 1,
		.pkey = cpu_to_be16(0xffff),
		.mtu = IB_MTU_1024,
		.packet_life_time = 16,
		.rec_type = SA_PATH_REC_TYPE_ROCE_V2,
		.roce.route_resolved = true,
	};
	struct ib_cm_req_param param = {
		.primary_path = &path,
		.service_id = SERVICE_ID,
		.qp_type = IB_QPT_RC,
		.remote_cm_response_timeout = 20,
		.local_cm_response_timeout = 20,
		.max_cm_retries = 15,
	};
	int err;

	if (IS_ERR_OR_NULL(ulp->cm_ids[0]))
		return -EINVAL;
	param.qp_num = ulp->client.qps[0]->qp_num;
	param.ppath_sgid_attr = rdma_get_gid_attr(ulp->client.ibdev, 1, ulp->client.gid_index);
	if (IS_ERR(param.ppath_sgid_attr))
		return PTR_ERR(param.ppath_sgid_attr);
	sa_path_set_dmac(&path, ulp->server.mac);
	err = ib_send_cm_req(ulp->cm_ids[0], &param);
	rdma_put_gid_attr(param.ppath_sgid_attr);
	return err ?: await(ulp);
}

static int disconnect(struct ulp *ulp, char **argv)
{
	if (IS_ERR_OR_NULL(ulp->cm_ids[0]))
		return -EINVAL;
	return ib_send_cm_dreq(ulp->cm_ids[0], NULL, 0) ?: await(ulp);
}

static void destroy_id(struct ib_cm_id **id)
{
	if (!IS_ERR_OR_NULL(*id))
		ib_destroy_cm_id(*id);
	*id = NULL;
}

void ulp_cm_close(struct ulp *ulp)
{
	destroy_id(&ulp->listener);
	destroy_id(&ulp->cm_ids[0]);
	destroy_id(&ulp->cm_ids[1]);
}

const struct ulp_command ulp_cm_commands[] = {
	{ "cm_prepare", 1, prepare }, /* who listens: nobody|reject|accept */
	{ "cm_refusal", 2, set_refusal }, /* REASON EIGHT_BYTES_IN_HEX, after cm_prepare */
	{ "cm_request", 0, request },	  { "cm_disconnect", 0, disconnect }, {},
};
