// SPDX-License-Identifier: GPL-2.0
#include "device/device.h"
#include "output/format.h"
#include "output/names.h"
#include "output/reason.h"
#include "record/stack.h"

static struct qperr_text *new_value(struct qperr_page *page)
{
	qperr_text_init(&page->value, page->buffer, sizeof(page->buffer));
	return &page->value;
}

/* A key with no value is left out. */
static void put_value(struct qperr_page *page, const char *key, const char *suffix)
{
	if (!page->value.used)
		return;
	seq_puts(page->file, key);
	seq_puts(page->file, suffix);
	seq_write(page->file, page->buffer, page->value.used);
	seq_putc(page->file, '\n');
}

/* put(page, "key", qperr_text_something, its arguments) */
#define put(page, key, writer, ...)                     \
	({                                              \
		struct qperr_page *__page = (page);     \
		writer(new_value(__page), __VA_ARGS__); \
		put_value(__page, key, ": ");           \
	})

static void put_string(struct qperr_page *page, const char *key, const char *string)
{
	put(page, key, qperr_text_phrase, string ?: "");
}

static void put_number_if(struct qperr_page *page, bool known, const char *key, u64 number)
{
	if (!known)
		return;
	seq_puts(page->file, key);
	seq_put_decimal_ull(page->file, ": ", number);
	seq_putc(page->file, '\n');
}

static void put_nonzero(struct qperr_page *page, const char *key, u64 number)
{
	put_number_if(page, number, key, number);
}

static void put_hex_if(struct qperr_page *page, bool known, const char *key, u32 number)
{
	if (known)
		seq_printf(page->file, "%s: 0x%02x\n", key, number);
}

static void put_time(struct qperr_page *page, const char *key, u64 time)
{
	if (!time)
		return;
	qperr_text_wall_time(new_value(page), time, page->facts.wall_offset);
	put_value(page, key, "_at: ");
	qperr_text_seconds(new_value(page), time);
	put_value(page, key, "_mono: ");
}

static void put_summary(struct qperr_page *page, const struct qperr_record *rec)
{
	const struct qperr_facts *facts = &page->facts;

	qperr_text_headline(new_value(page), page->device, rec->ulp, facts);
	put_value(page, "", "");
	put_nonzero(page, "format", QPERR_FORMAT_VERSION);
	put_nonzero(page, "id", facts->id);
	put(page, "device", qperr_text_word, page->device);
	put_number_if(page, true, "qpn", facts->qpn);
	put_string(page, "status", qperr_status_name(facts));
	if (!facts->id)
		return;
	put(page, "cause", qperr_text_cause_name, &facts->cause);
	put(page, "reason", qperr_text_reason, rec->ulp, facts);
}

static void put_owner(struct qperr_page *page, const struct qperr_record *rec)
{
	static const char *const roles[] = { NULL, "client", "server" };
	const struct qperr_connection *connection = &page->facts.connection;
	const struct qperr_owner *owner = &page->facts.owner;

	put(page, "owner", qperr_text_owner, owner);
	put_nonzero(page, "pid", owner->pid);
	put_number_if(page, connection->name.has_queue, "queue", connection->name.queue);
	put_string(page, "owner_type", owner->user ? "process" : "kernel");
	if (owner->pid)
		put(page, "pid_start", qperr_text_seconds, owner->start_time);
	put_number_if(page, owner->pid, "uid", owner->uid);
	put_string(page, "cgroup", rec->cgroup);
	put_string(page, "role", roles[connection->role]);
	put_number_if(page, connection->name.has_controller, "controller_id",
		      connection->name.controller);
	put_string(page, "label", page->facts.label);
}

static void put_history(struct qperr_page *page)
{
	const struct qperr_facts *facts = &page->facts;
	bool older = facts->notes & (BIT(QPERR_NOTE_ADOPTED) | BIT(QPERR_NOTE_NO_IB_QP));

	put_time(page, facts->cause.found ? "found" : "failed", facts->cause.time);
	put_nonzero(page, "revision", facts->revision);
	put_nonzero(page, "repeats", facts->repeats);
	put_time(page, "last_repeat", facts->last_repeat);
	put_nonzero(page, "folded_into", facts->folded_into);
	put_time(page, older ? "first_seen" : "created", facts->created);
	put_time(page, "established", facts->connection.established);
}

static const char *transport_name(const struct qperr_device *dev, const struct qperr_path *path)
{
	/* An mlx4 can have a port of each kind. */
	if (path->netdev[0] || dev->protocol == RDMA_PROTOCOL_IBOE)
		return "roce";
	if (dev->protocol == RDMA_PROTOCOL_IB)
		return "ib";
	return qperr_device_is_iwarp(dev) ? "iwarp" : NULL;
}

static void put_qp(struct qperr_page *page, const struct qperr_device *dev)
{
	const struct qperr_facts *facts = &page->facts;

	put_nonzero(page, "port", facts->port);
	put_string(page, "driver", dev->driver);
	put_string(page, "transport", transport_name(dev, &facts->path));
	put(page, "type", qperr_text_qp_type, facts->type);
	if (facts->state != QPERR_STATE_UNKNOWN)
		put(page, "state", qperr_text_qp_state, facts->state);
	put_nonzero(page, "sq_depth", facts->depths.send);
	put_nonzero(page, "rq_depth", facts->depths.recv);
	put_nonzero(page, "send_cq_depth", facts->depths.send_cq);
	put_nonzero(page, "recv_cq_depth", facts->depths.recv_cq);
}

static bool is_routed(const struct qperr_path *path)
{
	return path->known & IB_QP_AV && path->has_peer_gid;
}

static void put_addresses(struct qperr_page *page)
{
	const struct qperr_connection *connection = &page->facts.connection;
	const struct qperr_path *path = &page->facts.path;

	put(page, "local_addr", qperr_text_address, &connection->local);
	put_nonzero(page, "local_port", connection->local.port);
	put(page, "peer_addr", qperr_text_address, &connection->peer);
	put_nonzero(page, "peer_port", connection->peer.port);
	put_number_if(page, path->known & IB_QP_DEST_QPN, "peer_qpn", path->peer_qpn);
	if (path->has_local_gid)
		put(page, "local_gid", qperr_text_add, "%pI6c", path->local_gid.raw);
	if (path->has_peer_gid)
		put(page, "peer_gid", qperr_text_add, "%pI6c", path->peer_gid.raw);
	put_number_if(page, is_routed(path), "gid_index", path->gid_index);
	if (path->netdev[0])
		put_string(page, "gid_type",
			   path->gid_type == IB_GID_TYPE_ROCE_UDP_ENCAP ? "roce_v2" : "roce_v1");
	put(page, "netdev", qperr_text_word, path->netdev);
	put_nonzero(page, "peer_lid", path->peer_lid);
}

static void put_path(struct qperr_page *page)
{
	const struct qperr_ending *ending = &page->facts.ending;
	const struct qperr_path *path = &page->facts.path;
	int mtu = ib_mtu_enum_to_int(path->mtu);

	put_number_if(page, path->known & IB_QP_PKEY_INDEX, "pkey_index", path->pkey_index);
	put_hex_if(page, path->pkey, "pkey", path->pkey);
	put_number_if(page, mtu > 0, "mtu", mtu);
	put_number_if(page, path->known & IB_QP_AV, "sl", path->service_level);
	put_number_if(page, is_routed(path), "traffic_class", path->traffic_class);
	put_number_if(page, path->known & IB_QP_TIMEOUT, "timeout", path->timeout);
	put_number_if(page, path->known & IB_QP_RETRY_CNT, "retry_cnt", path->retry_cnt);
	put_number_if(page, path->known & IB_QP_RNR_RETRY, "rnr_retry", path->rnr_retry);
	put_number_if(page, path->known & IB_QP_MIN_RNR_TIMER, "min_rnr_timer",
		      path->min_rnr_timer);
	put_number_if(page, path->known & IB_QP_SQ_PSN, "sq_psn", path->sq_psn);
	put_number_if(page, path->known & IB_QP_RQ_PSN, "rq_psn", path->rq_psn);
	put_number_if(page, ending->has_psns, "end_sq_psn", ending->sq_psn);
	put_number_if(page, ending->has_psns, "end_rq_psn", ending->rq_psn);
}

static void put_wire_errors(struct qperr_page *page)
{
	const struct qperr_terminate *terminate = &page->facts.terminate;
	const struct qperr_reject *reject = &page->facts.reject;

	if (reject->seen) {
		put_string(page, "reject", reject->sent ? "sent" : "received");
		put_number_if(page, true, reject->status < 0 ? "reject_errno" : "reject_reason",
			      abs(reject->status));
		put(page, "reject_data", qperr_text_reject_data, reject);
	}
	if (terminate->seen) {
		put_string(page, "terminate", terminate->sent ? "sent" : "received");
		put_number_if(page, true, "terminate_layer", terminate->layer);
		put_number_if(page, true, "terminate_type", terminate->type);
		put_number_if(page, true, "terminate_code", terminate->code);
	}
}

static void put_queue_fault(struct qperr_page *page)
{
	static const char *const faults[] = { NULL, "overrun", "access_violation" };
	const struct qperr_queue_fault *fault = &page->facts.queue_fault;
	const char *cq = !fault->recv_cq ? "send_cq" : fault->send_cq ? "cq" : "recv_cq";

	if (!fault->qps)
		return;
	put_string(page, "failed_queue", fault->srq ? "srq" : cq);
	if (fault->fault < ARRAY_SIZE(faults))
		put_string(page, "failed_queue_fault", faults[fault->fault]);
	put_hex_if(page, fault->has_number, "failed_queue_number", fault->number);
	put_hex_if(page, fault->has_syndrome, "failed_queue_syndrome", fault->syndrome);
	put_nonzero(page, "failed_queue_depth", fault->depth);
	put_nonzero(page, "failed_queue_demand", fault->demand);
	put_nonzero(page, "failed_queue_qps", fault->qps);
}

static void put_adapter_errors(struct qperr_page *page)
{
	const struct qperr_facts *facts = &page->facts;
	const struct rdma_qperr_syndrome *syndrome = &facts->syndrome;

	put_nonzero(page, "wc_status", facts->wc_status);
	put_hex_if(page, facts->vendor_err, "vendor_err", facts->vendor_err);
	put_nonzero(page, "flushes", facts->flushes);
	put_hex_if(page, facts->has_syndrome, "syndrome", syndrome->syndrome);
	put_nonzero(page, "syndrome_status", syndrome->status);
	put_hex_if(page, facts->has_syndrome, "vendor_syndrome", syndrome->vendor_syndrome);
	put_hex_if(page, facts->has_syndrome, "hw_syndrome_type", syndrome->hw_type);
	put_hex_if(page, facts->has_syndrome, "hw_syndrome", syndrome->hw_syndrome);
	put_number_if(page, syndrome->has_last_acked_psn, "last_acked_psn",
		      syndrome->last_acked_psn);
}

static void put_ending(struct qperr_page *page, const struct qperr_stack *stack)
{
	const struct qperr_facts *facts = &page->facts;
	struct qperr_text *notes;
	int note;

	put_time(page, "teardown", facts->ending.time);
	put(page, "teardown_by", qperr_text_word, facts->ending.task);
	if (facts->ending.time)
		put_string(page, "teardown_stack", qperr_stack_text(stack));
	if (facts->ending.queried_state != QPERR_STATE_UNKNOWN)
		put(page, "queried_state", qperr_text_qp_state, facts->ending.queried_state);
	put_nonzero(page, "exit_signal", facts->ending.exit_signal);
	put_string(page, "destroyed", facts->destroyed ? "yes" : NULL);

	notes = new_value(page);
	for (note = 0; note < QPERR_NOTES; note++) {
		if (qperr_has_note(facts, note))
			qperr_text_add(notes, "%s%s", notes->used ? "; " : "",
				       qperr_note_sentence(note));
	}
	put_value(page, "note", ": ");
}

static void put_events(struct qperr_page *page, unsigned int count, u32 lost)
{
	const struct qperr_facts *facts = &page->facts;
	u64 origin = facts->cause.time ?: facts->ending.time ?: facts->created;
	const struct qperr_event *event;
	char offset[32];

	put_nonzero(page, "events_lost", lost);
	seq_puts(page->file, "events:\n");
	qperr_events_sort(page->events, count);
	for (event = page->events; event < page->events + count; event++) {
		bool before = event->time <= origin;
		struct qperr_text text;

		qperr_text_init(&text, offset, sizeof(offset));
		qperr_text_add(&text, before ? "-" : "+");
		qperr_text_seconds(&text, before ? origin - event->time : event->time - origin);
		qperr_text_ring_event(new_value(page), event);
		seq_printf(page->file, "  %10s %s\n", offset, page->buffer);
	}
}

void qperr_format_record(struct seq_file *file, struct qperr_record *rec, struct qperr_page *page)
{
	struct qperr_stack *stack;
	struct qperr_ring ring;

	page->file = file;
	qperr_device_copy_name(rec->dev, page->device);
	raw_spin_lock_irq(&rec->lock);
	page->facts = rec->facts;
	ring = rec->ring;
	qperr_ring_copy(&ring, page->events);
	stack = qperr_stack_get(rec->stack);
	raw_spin_unlock_irq(&rec->lock);

	put_summary(page, rec);
	put_owner(page, rec);
	put_history(page);
	put_qp(page, rec->dev);
	put_addresses(page);
	put_path(page);
	put_wire_errors(page);
	put_queue_fault(page);
	put_adapter_errors(page);
	put_ending(page, stack);
	put_events(page, ring.used, ring.lost);
	qperr_stack_put(stack);
}
