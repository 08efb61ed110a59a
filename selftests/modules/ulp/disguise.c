// SPDX-License-Identifier: GPL-2.0
/* Commands that make a device, this ULP or the host pass for what no guest has. */
#include <linux/module.h>

#include "../vendors/stand_in.h"
#include "ulp.h"

static typeof_member(struct ib_device, ops.modify_qp) real_modify;

/* An rxe device then carries no traffic. Give it its own id and module back before it goes. */
static int set_driver(struct ulp *ulp, char **argv)
{
	struct ib_device *ibdev = ulp_find_device(argv[0]);
	struct kobject *module = ibdev ? kset_find_obj(THIS_MODULE->mkobj.kobj.kset, argv[2]) :
					 NULL;

	if (!module)
		return -ENODEV;
	ibdev->ops.driver_id = ulp_number(argv[1]);
	ibdev->ops.owner = container_of(module, struct module_kobject, kobj)->mod;
	kobject_put(module);
	return 0;
}

static int other_modify(struct ib_qp *qp, struct ib_qp_attr *attr, int mask, struct ib_udata *udata)
{
	return real_modify(qp, attr, mask, udata);
}

/* As irdma's iWARP devices differ from its RoCE ones. A second call undoes it. */
static int swap_node_type(struct ulp *ulp, char **argv)
{
	struct ib_device *ibdev = ulp_find_device(argv[0]);

	if (!ibdev)
		return -ENODEV;
	if (ibdev->node_type == RDMA_NODE_RNIC) {
		ibdev->node_type = RDMA_NODE_IB_CA;
		ibdev->ops.modify_qp = real_modify;
	} else {
		ibdev->node_type = RDMA_NODE_RNIC;
		real_modify = xchg(&ibdev->ops.modify_qp, other_modify);
	}
	return 0;
}

static int set_owner(struct ulp *ulp, char **argv)
{
	ulp_close(ulp);
	return strscpy(ulp->owner, argv[0], sizeof(ulp->owner)) < 0 ? -EINVAL : 0;
}

static int set_shutdown(struct ulp *ulp, char **argv)
{
	system_state = ulp_number(argv[0]) ? SYSTEM_RESTART : SYSTEM_RUNNING;
	return 0;
}

/* Through symbol_get(), since one stand-in or the other is loaded. */
static int adapter_event(struct ulp *ulp, char **argv)
{
	struct stand_in_event event = { .form = argv[0], .code = ulp_number(argv[1]) };
	typeof(qperr_irdma_event) *call;
	int err;

	if (!ulp->client.count)
		return -ENODEV;
	event.qp = ulp->client.qps[0];
	event.qpn = ulp_number(argv[2]);
	call = symbol_get(qperr_irdma_event) ?: symbol_get(qperr_bnxt_re_event);
	if (!call)
		return -ENOENT;
	err = call(&event);
	symbol_put_addr(call);
	return err;
}

/* The step of mlx5's firmware reset that its users see. The model has no such reset to ask for. */
static int force_error_state(struct ulp *ulp, char **argv)
{
	struct ib_device *ibdev = ulp_find_device(argv[0]);
	unsigned long address;

	if (!ibdev || kstrtoul(argv[1], 16, &address) || !address)
		return -EINVAL;
	ulp->reset = (void *)address;
	ulp->adapter_to_reset = dev_get_drvdata(ibdev->dev.parent);
	return 0;
}

const struct ulp_command ulp_disguise_commands[] = {
	{ "driver", 3, set_driver }, /* DEVICE DRIVER_ID MODULE */
	{ "swap_node_type", 1, swap_node_type }, /* DEVICE */
	{ "owner", 1, set_owner }, /* MODULE */
	{ "shutdown", 1, set_shutdown }, /* 0|1 */
	{ "adapter_event", 3, adapter_event }, /* FORM CODE QPN */
	{ "mlx5_reset", 2, force_error_state }, /* DEVICE ADDRESS_OF_mlx5_enter_error_state */
	{}
};
