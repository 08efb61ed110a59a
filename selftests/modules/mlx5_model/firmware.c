// SPDX-License-Identifier: GPL-2.0
/* The initialization segment: the firmware's health, its reset, and the command queue. */
#include "model.h"

#define VERSION_MAJOR 20
#define VERSION_MINOR 99 /* no real firmware has it */
#define INTERFACE_REVISION 5

/* cmdq_addr_l_sz holds the queue's address, the interface's state and the queue's shape. */
#define QUEUE_SHAPE (ilog2(COMMAND_SLOTS) << 4 | ilog2(sizeof(struct mlx5_cmd_layout)))
#define QUEUE_SHAPE_MASK 0xff
#define INTERFACE_MASK (7 << MLX5_NIC_IFC_OFFSET)
#define INTERFACE_DISABLED BIT(MLX5_NIC_IFC_OFFSET)

#define OWNED_BY_HARDWARE 1
#define DELIVERY_FIRMWARE_ERROR 6
#define RESET_REQUESTED 0x80
#define LOST_DOORBELL_MS 10

static struct mlx5_init_seg __iomem *segment(struct adapter *adapter)
{
	return adapter->registers;
}

/* From here on the driver may free any memory that it gave us. */
static void let_go(struct adapter *adapter)
{
	objects_clear(adapter);
	memset(&adapter->queue, 0, sizeof(adapter->queue));
	WRITE_ONCE(adapter->pending_vectors, 0);
}

void firmware_boot(struct adapter *adapter)
{
	struct mlx5_init_seg __iomem *seg = segment(adapter);

	let_go(adapter);
	memset_io(seg, 0, sizeof(*seg));
	iowrite32be(VERSION_MINOR << 16 | VERSION_MAJOR, &seg->fw_rev);
	iowrite32be(INTERFACE_REVISION << 16, &seg->cmdif_rev_fw_sub);
	iowrite32be(BIT(MLX5_FW_RESET_SUPPORTED_OFFSET), &seg->initializing);
	iowrite32be(INTERFACE_DISABLED | QUEUE_SHAPE, &seg->cmdq_addr_l_sz);
	adapter->firmware = FIRMWARE_RUNNING;
}

/* GUESS: traffic stops at once, and no QP gets a completion or an event. */
void firmware_die(struct adapter *adapter, u8 syndrome)
{
	struct health_buffer __iomem *health = &segment(adapter)->health;

	let_go(adapter);
	adapter->firmware = FIRMWARE_DEAD;
	iowrite8(syndrome, &health->synd);
	iowrite8(RESET_REQUESTED, (u8 __iomem *)health + HEALTH_SEVERITY_OFFSET);
}

/* Reads from a device that is gone give all ones. */
void firmware_vanish(struct adapter *adapter)
{
	let_go(adapter);
	adapter->firmware = FIRMWARE_UNPLUGGED;
	memset_io(segment(adapter), 0xff, sizeof(struct mlx5_init_seg));
}

/* The shape is read-only in hardware. Here a write clears it, which is how we notice one. */
static void watch_queue_address(struct adapter *adapter)
{
	struct mlx5_init_seg __iomem *seg = segment(adapter);
	u32 low = ioread32be(&seg->cmdq_addr_l_sz);

	if (low & QUEUE_SHAPE_MASK)
		return;
	if (low & INTERFACE_MASK) {
		firmware_boot(adapter);
		return;
	}
	let_go(adapter);
	adapter->queue.slots = host_memory((u64)ioread32be(&seg->cmdq_addr_h) << 32 | low);
	iowrite32be(low | QUEUE_SHAPE, &seg->cmdq_addr_l_sz);
}

/* The first 16 bytes are in the slot, and the rest in a chain of blocks. */
static bool copy_mailbox(void *data, u32 size, void *head, __be64 chain, bool to_host)
{
	u32 part = min(size, 16U);
	struct mlx5_cmd_prot_block *block;

	while (true) {
		memcpy(to_host ? head : data, to_host ? data : head, part);
		data += part;
		size -= part;
		if (!size)
			return true;
		block = host_memory(be64_to_cpu(chain));
		if (!block)
			return false;
		head = block->data;
		chain = block->next;
		part = min_t(u32, size, sizeof(block->data));
	}
}

static u16 opcode_in(struct mlx5_cmd_layout *slot)
{
	return MLX5_GET(model_command, slot->in, opcode);
}

static bool execute(struct adapter *adapter, struct mlx5_cmd_layout *slot)
{
	struct command cmd = {
		.adapter = adapter,
		.opcode = opcode_in(slot),
		.in_size = be32_to_cpu(slot->inlen),
		.out_size = be32_to_cpu(slot->outlen),
	};
	bool delivered = false;

	cmd.in = kvzalloc(max_t(u32, cmd.in_size, MAILBOX_MIN), GFP_KERNEL);
	cmd.out = kvzalloc(max_t(u32, cmd.out_size, MAILBOX_MIN), GFP_KERNEL);
	if (cmd.in && cmd.out && copy_mailbox(cmd.in, cmd.in_size, slot->in, slot->in_ptr, false)) {
		MLX5_SET(nop_out, cmd.out, status, command_run(&cmd));
		delivered = copy_mailbox(cmd.out, cmd.out_size, slot->out, slot->out_ptr, true);
	}
	kvfree(cmd.in);
	kvfree(cmd.out);
	return delivered;
}

static void complete_slot(struct adapter *adapter, unsigned int index)
{
	struct mlx5_eqe eqe = { .type = MLX5_EVENT_TYPE_CMD };
	struct mlx5_cmd_layout *slot = &adapter->queue.slots[index];
	/* The driver polls for the command that makes the commands' own event queue. */
	bool wants_event = eq_for_event(adapter, MLX5_EVENT_TYPE_CMD);
	bool last = opcode_in(slot) == MLX5_CMD_OP_DISABLE_HCA;
	u8 delivery = execute(adapter, slot) ? 0 : DELIVERY_FIRMWARE_ERROR;

	__clear_bit(index, &adapter->queue.accepted);
	if (last)
		let_go(adapter);
	/* The driver reads the answer as soon as it owns the slot. */
	smp_store_release(&slot->status_own, delivery << 1);
	eqe.data.cmd.vector = cpu_to_be32(BIT(index));
	if (wants_event)
		event_post(adapter, &eqe);
}

static unsigned long waiting_slots(struct command_queue *queue)
{
	unsigned long waiting = 0;
	unsigned int i;

	for (i = 0; i < COMMAND_SLOTS; i++)
		if (READ_ONCE(queue->slots[i].status_own) & OWNED_BY_HARDWARE)
			waiting |= BIT(i);
	return waiting & ~queue->accepted;
}

/* The one look into the driver: no pause is long enough to tell that it has filled a slot. */
static bool driver_awaits(struct adapter *adapter, unsigned int slot)
{
	struct pci_dev *pdev = list_first_entry(&adapter->bus->devices, struct pci_dev, bus_list);
	struct mlx5_core_dev *mdev = pci_get_drvdata(pdev);
	struct mlx5_cmd_work_ent *entry = mdev ? READ_ONCE(mdev->cmd.ent_arr[slot]) : NULL;

	/* It rings as its work ends. An answer before that would free the entry under it. */
	return entry && test_bit(MLX5_CMD_ENT_STATE_PENDING_COMP, &entry->state) &&
	       !work_busy(&entry->work);
}

/*
 * The doorbell is plain memory, so a second ring overwrites the first. The owner bit alone will
 * not do: the driver sets it before it is ready for the answer. But it fills one slot at a time,
 * so a slot that waited during one ring has been rung by the next. With no next ring, it was
 * lost if the driver is waiting and has had time to ring.
 */
static unsigned long rung_slots(struct adapter *adapter, ktime_t now)
{
	__be32 *doorbell = (__force __be32 *)&segment(adapter)->cmd_dbell;
	struct command_queue *queue = &adapter->queue;
	unsigned long rung = 0, waiting;
	unsigned int i;

	if (READ_ONCE(*doorbell)) {
		rung = be32_to_cpu(xchg(doorbell, 0)) | queue->unannounced;
		waiting = waiting_slots(queue);
		queue->unannounced = waiting & ~rung;
		queue->unannounced_at = now;
		return rung & waiting;
	}
	if (ktime_ms_delta(now, queue->unannounced_at) < LOST_DOORBELL_MS)
		return 0;
	for_each_set_bit(i, &queue->unannounced, COMMAND_SLOTS)
		if (driver_awaits(adapter, i))
			rung |= BIT(i);
	queue->unannounced &= ~rung;
	return rung;
}

/* GUESS: a slow command does not hold up those in other slots. */
static bool poll_commands(struct adapter *adapter)
{
	struct command_queue *queue = &adapter->queue;
	ktime_t now = ktime_get();
	unsigned long rung = rung_slots(adapter, now);
	bool busy = false;
	unsigned int i;

	for_each_set_bit(i, &rung, COMMAND_SLOTS) {
		u16 opcode = opcode_in(&queue->slots[i]) % MAX_OPCODE;

		queue->due[i] = ktime_add_us(now, adapter->opcodes[opcode].delay_us);
	}
	queue->accepted |= rung;
	if (adapter->firmware == FIRMWARE_HUNG)
		return false;
	for_each_set_bit(i, &queue->accepted, COMMAND_SLOTS) {
		busy |= ktime_us_delta(queue->due[i], now) < LONGEST_NAP_US;
		if (now >= queue->due[i])
			complete_slot(adapter, i);
	}
	return busy;
}

bool firmware_poll(struct adapter *adapter)
{
	if (adapter->firmware == FIRMWARE_UNPLUGGED)
		return false;
	watch_queue_address(adapter);
	if (adapter->firmware == FIRMWARE_DEAD)
		return false;
	if (adapter->firmware == FIRMWARE_RUNNING)
		iowrite32be(++adapter->heartbeat & NUMBER_MASK, &segment(adapter)->health_counter);
	irq_retry(adapter);
	return adapter->queue.slots && poll_commands(adapter);
}
