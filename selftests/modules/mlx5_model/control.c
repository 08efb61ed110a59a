// SPDX-License-Identifier: GPL-2.0
/* debugfs: mlx5_model/N/control injects faults; commands and qps show what the adapter sees. */
#include "model.h"
#include "syndromes.h"

#include <linux/debugfs.h>

#define FIRMWARE_INTERNAL_ERROR 1
#define LONGEST_DELAY 1000000

static struct dentry *root;

struct order {
	char verb[16], subject[32];
	int number; /* the third word */
	int words;
};

static bool is(const struct order *order, const char *verb)
{
	return !strcmp(order->verb, verb);
}

static void make_fatal(struct qp *qp)
{
	qp_fail_with_event(qp, INTERNAL_FAULT, MLX5_EVENT_TYPE_WQ_CATAS_ERROR);
}

/* The four bytes as QUERY_QP gives them. */
static struct syndrome syndrome_from(u32 word)
{
	return (struct syndrome){ word & 0xff, word >> 8 & 0xff, word >> 24, word >> 20 & 0xf };
}

static int order_adapter(struct adapter *adapter, const struct order *order)
{
	struct qp *qp;

	if (is(order, "cut")) {
		adapter->cut = true;
	} else if (is(order, "stall")) {
		adapter->stalled = true;
	} else if (is(order, "mend")) {
		adapter->cut = false;
		adapter->stalled = false;
		list_for_each_entry(qp, &adapter->qps, node) {
			qp->cut = false;
			qp->stalled = false;
		}
	} else if (is(order, "fatal")) {
		list_for_each_entry(qp, &adapter->qps, node)
			if (qp_is_reliable(qp) && qp->state == MLX5_QP_STATE_RTS)
				make_fatal(qp);
	} else if (is(order, "down") || is(order, "up")) {
		port_set_down(adapter, is(order, "down"));
	} else if (is(order, "hang") && adapter->firmware == FIRMWARE_RUNNING) {
		adapter->firmware = FIRMWARE_HUNG;
	} else if (is(order, "resume") && adapter->firmware == FIRMWARE_HUNG) {
		adapter->firmware = FIRMWARE_RUNNING;
	} else if (is(order, "die") && adapter->firmware < FIRMWARE_DEAD) {
		firmware_die(adapter, FIRMWARE_INTERNAL_ERROR);
	} else if (is(order, "unplug")) {
		firmware_vanish(adapter);
	} else {
		return -EINVAL;
	}
	return 0;
}

static int order_qp(struct adapter *adapter, const struct order *order)
{
	struct qp *qp;
	u32 number;

	if (kstrtou32(order->subject, 0, &number))
		return -EINVAL;
	qp = object_find(adapter, OBJECT_QP, number);
	if (!qp)
		return -ENOENT;
	if (is(order, "cut"))
		qp->cut = true;
	else if (is(order, "stall"))
		qp->stalled = true;
	else if (is(order, "overrun"))
		cq_overrun(qp, QPC(qp, cqn_snd));
	else if (is(order, "fatal"))
		make_fatal(qp);
	else if (is(order, "break") && order->words == 3)
		qp_fail(qp, syndrome_from(order->number));
	else
		return -EINVAL;
	return 0;
}

static int order_commands(struct adapter *adapter, const struct order *order)
{
	bool all = !strcmp(order->subject, "all");
	int opcode, err = -ENOENT;

	if (order->number < 0 || order->number > (is(order, "fail") ? U8_MAX : LONGEST_DELAY))
		return -EINVAL;
	for (opcode = 0; opcode < MAX_OPCODE; opcode++) {
		if (!command_name(opcode) || (!all && strcmp(order->subject, command_name(opcode))))
			continue;
		if (is(order, "delay"))
			adapter->opcodes[opcode].delay_us = order->number * USEC_PER_MSEC;
		else if (is(order, "delay_us"))
			adapter->opcodes[opcode].delay_us = order->number;
		else if (is(order, "fail"))
			adapter->opcodes[opcode].status = order->number;
		else
			return -EINVAL;
		err = 0;
	}
	return err;
}

static int obey(struct adapter *adapter, const struct order *order)
{
	int err;

	/* This one waits for the driver, which waits for the model's thread. */
	if (is(order, "plug")) {
		pci_plug(adapter);
		return 0;
	}
	mutex_lock(&model_lock);
	if (order->words == 3 && !is(order, "break"))
		err = order_commands(adapter, order);
	else if (order->words >= 2)
		err = order_qp(adapter, order);
	else
		err = order_adapter(adapter, order);
	mutex_unlock(&model_lock);
	return err;
}

static ssize_t write_control(struct file *file, const char __user *text, size_t size, loff_t *at)
{
	struct order order = {};
	char line[64] = "";

	if (size >= sizeof(line))
		return -EINVAL;
	if (copy_from_user(line, text, size))
		return -EFAULT;
	order.words = sscanf(line, "%15s %31s %i", order.verb, order.subject, &order.number);
	return obey(file->private_data, &order) ?: size;
}

static const struct file_operations control_fops = {
	.owner = THIS_MODULE,
	.open = simple_open,
	.write = write_control,
};

static int commands_show(struct seq_file *file, void *unused)
{
	struct adapter *adapter = file->private;
	u32 opcode, count, total = 0;

	mutex_lock(&model_lock);
	for (opcode = 0; opcode < MAX_OPCODE; opcode++) {
		count = adapter->opcodes[opcode].count;
		total += count;
		if (command_name(opcode))
			seq_printf(file, "%s %u\n", command_name(opcode), count);
		else if (count)
			seq_printf(file, "%#x %u\n", opcode, count);
	}
	seq_printf(file, "syndrome_queries %u\ntotal %u\nwaiting %lu\n", adapter->syndrome_queries,
		   total, hweight_long(adapter->queue.accepted));
	mutex_unlock(&model_lock);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(commands);

static const char *type_name(const struct qp *qp)
{
	switch (qp->type) {
	case MLX5_QP_ST_DCI:
		return "DCI";
	case MLX5_QP_ST_DCT:
		return "DCT";
	default:
		return mlx5_qp_type_str(qp->type);
	}
}

static void show_qp(struct seq_file *file, const struct qp *qp)
{
	seq_printf(file, "%u %s %s", qp->number, type_name(qp), mlx5_qp_state_str(qp->state));
	seq_printf(file, " peer %u cq %#x", QPC(qp, remote_qpn), QPC(qp, cqn_snd));
	seq_printf(file, " posted %u", qp->doorbell ? qp_posted(qp, MLX5_SND_DBR) : 0);
	seq_printf(file, " done %u acked %u", qp->sq_done, qp->last_acked_psn);
	seq_printf(file, " syndrome 0x%02x vendor 0x%02x", qp->error.code, qp->error.vendor);
	seq_printf(file, " set %u\n", QPC(qp, counter_set_id));
}

static int qps_show(struct seq_file *file, void *unused)
{
	struct adapter *adapter = file->private;
	struct qp *qp;

	mutex_lock(&model_lock);
	list_for_each_entry(qp, &adapter->qps, node)
		show_qp(file, qp);
	mutex_unlock(&model_lock);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(qps);

void control_setup(void)
{
	struct dentry *dir;
	char name[4];
	int i;

	root = debugfs_create_dir(KBUILD_MODNAME, NULL);
	for (i = 0; i < MAX_ADAPTERS && adapters[i]; i++) {
		snprintf(name, sizeof(name), "%d", i);
		dir = debugfs_create_dir(name, root);
		debugfs_create_file("control", 0200, dir, adapters[i], &control_fops);
		debugfs_create_file("commands", 0400, dir, adapters[i], &commands_fops);
		debugfs_create_file("qps", 0400, dir, adapters[i], &qps_fops);
	}
}

void control_cleanup(void)
{
	debugfs_remove(root);
}
