// SPDX-License-Identifier: GPL-2.0
#include "device/device.h"
#include "output/causes.h"
#include "output/format.h"
#include "output/names.h"
#include "output/reason.h"
#include "output/refusals.h"
#include "record/process.h"
#include "record/stack.h"

static struct qperr_text *new_value(struct qperr_format_ctx *ctx)
{
	qperr_text_init(&ctx->value, ctx->buffer, sizeof(ctx->buffer));
	return &ctx->value;
}

/* A key with no value is left out. */
static void put_value(struct qperr_format_ctx *ctx, const char *key, const char *suffix)
{
	if (!ctx->value.used)
		return;
	seq_puts(ctx->file, key);
	seq_puts(ctx->file, suffix);
	seq_write(ctx->file, ctx->buffer, ctx->value.used);
	seq_putc(ctx->file, '\n');
}

/* put(ctx, "key", qperr_text_something, its arguments) */
#define put(ctx, key, writer, ...)                      \
	({                                              \
		struct qperr_format_ctx *__ctx = (ctx); \
		writer(new_value(__ctx), __VA_ARGS__);  \
		put_value(__ctx, key, ": ");            \
	})

static void put_string(struct qperr_format_ctx *ctx, const char *key, const char *string)
{
	put(ctx, key, qperr_text_phrase, string ?: "");
}

static void put_number_if(struct qperr_format_ctx *ctx, bool known, const char *key, u64 number)
{
	if (!known)
		return;
	seq_puts(ctx->file, key);
	seq_put_decimal_ull(ctx->file, ": ", number);
	seq_putc(ctx->file, '\n');
}

static void put_nonzero(struct qperr_format_ctx *ctx, const char *key, u64 number)
{
	put_number_if(ctx, number, key, number);
}

static void put_hex_if(struct qperr_format_ctx *ctx, bool known, const char *key, u32 number)
{
	if (known)
		seq_printf(ctx->file, "%s: 0x%02x\n", key, number);
}

static void put_time(struct qperr_format_ctx *ctx, const char *key, u64 time)
{
	if (!time)
		return;
	qperr_text_wall_time(new_value(ctx), time, ctx->facts.wall_offset);
	put_value(ctx, key, "_at: ");
	qperr_text_seconds(new_value(ctx), time);
	put_value(ctx, key, "_mono: ");
}

static void put_summary(struct qperr_format_ctx *ctx, const struct qperr_record *rec)
{
	const struct qperr_facts *facts = &ctx->facts;

	qperr_text_headline(new_value(ctx), ctx->device, rec->ulp, facts);
	put_value(ctx, "", "");
	put_nonzero(ctx, "format", QPERR_FORMAT_VERSION);
	put_nonzero(ctx, "id", facts->id);
	put(ctx, "device", qperr_text_word, ctx->device);
	put_number_if(ctx, true, "qpn", facts->qpn);
	put_string(ctx, "status", qperr_status_name(facts));
	if (!facts->id) {
		put_string(ctx, "unverified", facts->unverified ? "yes" : NULL);
		if (facts->routine)
			put(ctx, "routine", qperr_text_routine, rec->ulp, facts);
		return;
	}
	put(ctx, "cause", qperr_text_cause_name, &facts->cause);
	put(ctx, "reason", qperr_text_reason, rec->ulp, facts);
}

static void put_process(struct qperr_format_ctx *ctx, const struct qperr_process *process)
{
	if (!process)
		return;
	put_string(ctx, "cgroup", process->cgroup);
	put_string(ctx, "job", qperr_process_job(process));
	put_string(ctx, "rank", qperr_process_rank(process));
	put_string(ctx, "pod", process->names.pod);
	put_string(ctx, "container", process->names.container);
}

static void put_owner(struct qperr_format_ctx *ctx, const struct qperr_record *rec)
{
	static const char *const roles[] = { NULL, "client", "server" };
	const struct qperr_connection *connection = &ctx->facts.connection;
	const struct qperr_owner *owner = &ctx->facts.owner;

	put(ctx, "owner", qperr_text_owner, owner);
	put_nonzero(ctx, "pid", owner->pid);
	put_number_if(ctx, connection->name.has_queue, "queue", connection->name.queue);
	put_string(ctx, "owner_type", owner->user ? "process" : "kernel");
	if (owner->pid)
		put(ctx, "pid_start", qperr_text_seconds, owner->start_time);
	put_number_if(ctx, owner->pid, "uid", owner->uid);
	put_process(ctx, rec->process);
	put_string(ctx, "role", roles[connection->role]);
	put_number_if(ctx, connection->name.has_controller, "controller_id",
		      connection->name.controller);
	put_string(ctx, "label", ctx->facts.label);
}

static void put_unit(struct qperr_format_ctx *ctx)
{
	const struct qperr_unit *unit = &ctx->facts.unit;

	if (unit->kind == QPERR_UNIT_NVME_CONTROLLER)
		put(ctx, "nvme_controller", qperr_text_add, "nvme%u", unit->number);
	else if (unit->kind == QPERR_UNIT_SCSI_HOST)
		put(ctx, "scsi_host", qperr_text_add, "host%u", unit->number);
	put_nonzero(ctx, "sysfs_inode", unit->inode);
}

static void put_history(struct qperr_format_ctx *ctx)
{
	const struct qperr_facts *facts = &ctx->facts;

	put_time(ctx, facts->cause.found ? "found" : "failed", facts->cause.time);
	if (facts->cause.found)
		put_time(ctx, "last_healthy", min(facts->last_healthy, facts->cause.time));
	if (facts->cause.kind == QPERR_CAUSE_OWNER_RECOVERY)
		put_nonzero(ctx, "waited_ms", facts->cause.status);
	put_nonzero(ctx, "stall_id", facts->stall.id);
	put_time(ctx, "stalled", facts->stall.began);
	put_time(ctx, "stall_ended", facts->stall.ended);
	put_nonzero(ctx, "revision", facts->revision);
	put_nonzero(ctx, "storm", facts->storm);
	put_nonzero(ctx, "storm_index", facts->storm_index);
	put_nonzero(ctx, "repeats", facts->repeats);
	put_time(ctx, "last_repeat", facts->last_repeat);
	put_nonzero(ctx, "folded_into", facts->folded_into);
	put_time(ctx, qperr_is_older(facts) ? "first_seen" : "created", facts->created);
	put_time(ctx, "established", facts->connection.established);
}

static const char *transport_name(const struct qperr_device *dev, const struct qperr_path *path)
{
	/* An mlx4 can have a port of each kind. */
	if (path->has_netdev || dev->protocol == RDMA_PROTOCOL_IBOE)
		return "roce";
	if (dev->protocol == RDMA_PROTOCOL_IB)
		return "ib";
	return qperr_device_is_iwarp(dev) ? "iwarp" : NULL;
}

static void put_qp(struct qperr_format_ctx *ctx, const struct qperr_device *dev)
{
	const struct qperr_facts *facts = &ctx->facts;

	put_nonzero(ctx, "port", facts->port);
	put_string(ctx, "driver", dev->driver_name);
	put_string(ctx, "transport", transport_name(dev, &facts->path));
	put(ctx, "type", qperr_text_qp_type, facts->type);
	if (facts->state != QPERR_STATE_UNKNOWN)
		put(ctx, "state", qperr_text_qp_state, facts->state);
	put_nonzero(ctx, "sq_depth", facts->depths.send);
	put_nonzero(ctx, "rq_depth", facts->depths.recv);
	put_nonzero(ctx, "send_cq_depth", facts->depths.send_cq);
	put_nonzero(ctx, "recv_cq_depth", facts->depths.recv_cq);
}

static bool is_routed(const struct qperr_path *path)
{
	return path->known & IB_QP_AV && path->has_peer_gid;
}

static void put_addresses(struct qperr_format_ctx *ctx)
{
	const struct qperr_interface *interface = &ctx->facts.interface;
	const struct qperr_connection *connection = &ctx->facts.connection;
	const struct qperr_path *path = &ctx->facts.path;

	put(ctx, "local_addr", qperr_text_address, &connection->local);
	put_nonzero(ctx, "local_port", connection->local.port);
	put(ctx, "peer_addr", qperr_text_address, &connection->peer);
	put_nonzero(ctx, "peer_port", connection->peer.port);
	put_number_if(ctx, path->known & IB_QP_DEST_QPN, "peer_qpn", path->peer_qpn);
	if (path->has_local_gid)
		put(ctx, "local_gid", qperr_text_add, "%pI6c", path->local_gid.raw);
	if (path->has_peer_gid)
		put(ctx, "peer_gid", qperr_text_add, "%pI6c", path->peer_gid.raw);
	put_number_if(ctx, is_routed(path), "gid_index", path->gid_index);
	if (path->has_netdev)
		put_string(ctx, "gid_type",
			   path->gid_type == IB_GID_TYPE_ROCE_UDP_ENCAP ? "roce_v2" : "roce_v1");
	put(ctx, "netdev", qperr_text_word, path->has_netdev ? interface->name : "");
	put(ctx, "interface", qperr_text_word, interface->name);
	put_nonzero(ctx, "interface_mtu", interface->mtu);
	put_nonzero(ctx, "netns", interface->netns);
	put_string(ctx, "address_gone", ctx->facts.address_gone ? "yes" : NULL);
	put_nonzero(ctx, "local_lid", path->local_lid);
	put_nonzero(ctx, "peer_lid", path->peer_lid);
}

static void put_refused_move(struct qperr_format_ctx *ctx, const struct qperr_record *rec)
{
	if (ctx->facts.cause.kind != QPERR_CAUSE_MODIFY_REFUSED)
		return;
	put_nonzero(ctx, "errno", -ctx->facts.cause.status);
	put(ctx, "refused_state", qperr_text_qp_state, ctx->facts.cause.code);
	put_string(ctx, "gid_entry", qperr_gid_entry_name(ctx->facts.refused.gid_entry));
	if (!rec->gid_table)
		return;
	put_nonzero(ctx, "gid_table_size", rec->gid_table->size);
	put(ctx, "gid_table", qperr_text_gid_table, rec->gid_table);
}

static void put_path(struct qperr_format_ctx *ctx)
{
	const struct qperr_teardown *teardown = &ctx->facts.teardown;
	const struct qperr_path *path = &ctx->facts.path;
	int mtu = ib_mtu_enum_to_int(path->mtu);

	put_number_if(ctx, path->known & IB_QP_PKEY_INDEX, "pkey_index", path->pkey_index);
	put_hex_if(ctx, path->pkey, "pkey", path->pkey);
	put_number_if(ctx, mtu > 0, "mtu", mtu);
	put_number_if(ctx, path->known & IB_QP_AV, "sl", path->service_level);
	put_number_if(ctx, is_routed(path), "traffic_class", path->traffic_class);
	put_number_if(ctx, path->known & IB_QP_TIMEOUT, "timeout", path->timeout);
	put_number_if(ctx, path->known & IB_QP_RETRY_CNT, "retry_cnt", path->retry_cnt);
	put_number_if(ctx, path->known & IB_QP_RNR_RETRY, "rnr_retry", path->rnr_retry);
	put_number_if(ctx, path->known & IB_QP_MIN_RNR_TIMER, "min_rnr_timer", path->min_rnr_timer);
	put_hex_if(ctx, path->known & IB_QP_ACCESS_FLAGS, "access_flags", path->access);
	put_number_if(ctx, path->known & IB_QP_SQ_PSN, "sq_psn", path->sq_psn);
	put_number_if(ctx, path->known & IB_QP_RQ_PSN, "rq_psn", path->rq_psn);
	put_number_if(ctx, teardown->has_psns, "end_sq_psn", teardown->sq_psn);
	put_number_if(ctx, teardown->has_psns, "end_rq_psn", teardown->rq_psn);
}

static void put_wire_errors(struct qperr_format_ctx *ctx)
{
	const struct qperr_terminate *terminate = &ctx->facts.terminate;
	const struct qperr_reject *reject = &ctx->facts.reject;

	if (reject->seen) {
		put_string(ctx, "reject", reject->sent ? "sent" : "received");
		put_number_if(ctx, true, reject->status < 0 ? "reject_errno" : "reject_reason",
			      abs(reject->status));
		put(ctx, "reject_data", qperr_text_reject_data, reject);
	}
	put_hex_if(ctx, ctx->facts.cause.kind == QPERR_CAUSE_LOGIN_REFUSED, "nvme_status",
		   ctx->facts.cause.status);
	if (terminate->seen) {
		put_string(ctx, "terminate", terminate->sent ? "sent" : "received");
		put_number_if(ctx, true, "terminate_layer", terminate->layer);
		put_number_if(ctx, true, "terminate_type", terminate->type);
		put_number_if(ctx, true, "terminate_code", terminate->code);
	}
}

static void put_queue_fault(struct qperr_format_ctx *ctx)
{
	static const char *const faults[] = { NULL, "overrun", "access_violation" };
	const struct qperr_queue_fault *fault = &ctx->facts.queue_fault;
	const char *cq = !fault->recv_cq ? "send_cq" : fault->send_cq ? "cq" : "recv_cq";

	if (!fault->qps)
		return;
	put_string(ctx, "failed_queue", fault->srq ? "srq" : cq);
	if (fault->fault < ARRAY_SIZE(faults))
		put_string(ctx, "failed_queue_fault", faults[fault->fault]);
	put_hex_if(ctx, fault->has_number, "failed_queue_number", fault->number);
	put_hex_if(ctx, fault->has_syndrome, "failed_queue_syndrome", fault->syndrome);
	put_nonzero(ctx, "failed_queue_depth", fault->depth);
	put_nonzero(ctx, "failed_queue_demand", fault->demand);
	put_nonzero(ctx, "failed_queue_qps", fault->qps);
}

static void put_adapter_errors(struct qperr_format_ctx *ctx)
{
	const struct qperr_facts *facts = &ctx->facts;
	const struct qperr_syndrome *syndrome = &facts->syndrome;

	put_nonzero(ctx, "wc_status", facts->wc_status);
	put_hex_if(ctx, facts->vendor_err, "vendor_err", facts->vendor_err);
	put_nonzero(ctx, "flushes", facts->flushes);
	if (!facts->id)
		return;
	put_string(ctx, "device_faulty", facts->device_faulty ? "yes" : NULL);
	if (facts->adapter_reason.code) {
		put_hex_if(ctx, true, "adapter_code", facts->adapter_reason.code);
		put_string(ctx, "adapter_code_of",
			   qperr_code_list_name(facts->adapter_reason.list));
		put_nonzero(ctx, "adapter_status", facts->adapter_reason.status);
	}
	put_hex_if(ctx, syndrome->seen, "syndrome", syndrome->syndrome);
	put_nonzero(ctx, "syndrome_status", syndrome->status);
	put_hex_if(ctx, syndrome->seen, "vendor_syndrome", syndrome->vendor_syndrome);
	put_hex_if(ctx, syndrome->seen, "hw_syndrome_type", syndrome->hw_type);
	put_hex_if(ctx, syndrome->seen, "hw_syndrome", syndrome->hw_syndrome);
	put_number_if(ctx, syndrome->has_last_acked_psn, "last_acked_psn",
		      syndrome->last_acked_psn);
}

static void put_death(struct qperr_format_ctx *ctx, const struct qperr_process *process)
{
	const struct qperr_teardown *teardown = &ctx->facts.teardown;

	put_nonzero(ctx, "exit_signal", teardown->exit_signal);
	put_string(ctx, "oom_killed", teardown->oom_killed ? "yes" : NULL);
	if (!process || !teardown->exit_signal)
		return;
	put_time(ctx, "signalled", READ_ONCE(process->signalled));
	put_nonzero(ctx, "crash_id", READ_ONCE(process->crash_id));
}

static void put_teardown(struct qperr_format_ctx *ctx, const struct qperr_record *rec,
			 const struct qperr_stack *stack)
{
	const struct qperr_facts *facts = &ctx->facts;
	struct qperr_text *notes;
	int note;

	put_time(ctx, "teardown", facts->teardown.time);
	put(ctx, "teardown_by", qperr_text_word, facts->teardown.task);
	if (facts->teardown.time)
		put_string(ctx, "teardown_stack", qperr_stack_text(stack));
	if (facts->teardown.queried_state != QPERR_STATE_UNKNOWN)
		put(ctx, "queried_state", qperr_text_qp_state, facts->teardown.queried_state);
	if (facts->id && facts->teardown.sends)
		put_string(ctx, "sends_acknowledged",
			   facts->teardown.sends == QPERR_SENDS_ACKNOWLEDGED ? "yes" : "no");
	put_death(ctx, rec->process);
	put_string(ctx, "destroyed", facts->destroyed ? "yes" : NULL);

	notes = new_value(ctx);
	for (note = 0; note < QPERR_NOTES; note++) {
		if (qperr_has_note(facts, note))
			qperr_text_add(notes, "%s%s", notes->used ? "; " : "",
				       qperr_note_sentence(note));
	}
	put_value(ctx, "note", ": ");
}

static void put_events(struct qperr_format_ctx *ctx, unsigned int count, u32 lost)
{
	const struct qperr_facts *facts = &ctx->facts;
	u64 origin = facts->cause.time ?: facts->teardown.time ?: facts->created;
	const struct qperr_event *event;
	char offset[32];

	put_nonzero(ctx, "events_lost", lost);
	seq_puts(ctx->file, "events:\n");
	qperr_events_sort(ctx->events, count);
	for (event = ctx->events; event < ctx->events + count; event++) {
		bool before = event->time <= origin;
		struct qperr_text text;

		qperr_text_init(&text, offset, sizeof(offset));
		qperr_text_add(&text, before ? "-" : "+");
		qperr_text_seconds(&text, before ? origin - event->time : event->time - origin);
		qperr_text_ring_event(new_value(ctx), event);
		seq_printf(ctx->file, "  %10s %s\n", offset, ctx->buffer);
	}
}

void qperr_format_record(struct seq_file *file, struct qperr_record *rec,
			 struct qperr_format_ctx *ctx)
{
	struct qperr_stack *stack;
	struct qperr_ring ring;

	ctx->file = file;
	qperr_device_copy_name(rec->dev, ctx->device);
	raw_spin_lock_irq(&rec->lock);
	ctx->facts = rec->facts;
	ring = rec->ring;
	qperr_ring_copy(&ring, ctx->events);
	stack = qperr_stack_get(rec->teardown.stack);
	raw_spin_unlock_irq(&rec->lock);

	put_summary(ctx, rec);
	put_owner(ctx, rec);
	put_unit(ctx);
	put_history(ctx);
	put_qp(ctx, rec->dev);
	put_addresses(ctx);
	put_refused_move(ctx, rec);
	put_path(ctx);
	put_wire_errors(ctx);
	put_queue_fault(ctx);
	put_adapter_errors(ctx);
	put_teardown(ctx, rec, stack);
	put_events(ctx, ring.used, ring.lost);
	qperr_stack_put(stack);
}
