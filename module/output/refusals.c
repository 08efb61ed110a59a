// SPDX-License-Identifier: GPL-2.0
#include <net/ipv6.h>
#include <rdma/ib_user_ioctl_cmds.h>

#include "codes/reject.h"
#include "codes/table.h"
#include "output/names.h"
#include "output/refusals.h"

static const struct {
	const char *name;
	const char *unit;
	const char *words;
} limits[QPERR_LIMITS] = {
	[QPERR_LIMIT_MEMLOCK] = { "memlock", "bytes", "the limit on locked memory" },
	[QPERR_LIMIT_HCA_HANDLE] = { "hca_handle", "handles", "the RDMA cgroup's hca_handle" },
	[QPERR_LIMIT_HCA_OBJECT] = { "hca_object", "objects", "the RDMA cgroup's hca_object" },
	[QPERR_LIMIT_MAX_CQE] = { "max_cqe", "entries", "the adapter's max_cqe" },
	[QPERR_LIMIT_MAX_QP_WR] = { "max_qp_wr", "entries", "the adapter's max_qp_wr" },
	[QPERR_LIMIT_MAX_SGE] = { "max_sge", "segments", "the adapter's max_sge" },
	[QPERR_LIMIT_MAX_MR_SIZE] = { "max_mr_size", "bytes", "the adapter's max_mr_size" },
};

static bool is_ipv4(const union ib_gid *gid)
{
	return ipv6_addr_v4mapped((const struct in6_addr *)gid->raw);
}

static void add_move_fault(struct qperr_text *text, const struct qperr_facts *facts)
{
	const char *meaning = qperr_cm_errno_words(facts->cause.status);
	const struct qperr_path *path = &facts->path;
	u8 entry = facts->refused.gid_entry;

	if (entry == QPERR_GID_NOT_GIVEN)
		qperr_text_add(text, ": it names no GID, which RoCE needs");
	else if (entry == QPERR_GID_PAST_TABLE)
		qperr_text_add(text, ": GID index %u is past the table", path->gid_index);
	else if (entry == QPERR_GID_EMPTY)
		qperr_text_add(text, ": GID index %u is empty", path->gid_index);
	else if (path->has_netdev && !memchr_inv(&path->peer_gid, 0, sizeof(union ib_gid)))
		qperr_text_add(text, ": the peer's GID is empty");
	else if (path->has_netdev && is_ipv4(&path->local_gid) != is_ipv4(&path->peer_gid))
		qperr_text_add(text, ": GID index %u and the peer's GID differ in IP version",
			       path->gid_index);
	else if (meaning)
		qperr_text_add(text, ": %s", meaning);
}

void qperr_text_refused_move(struct qperr_text *text, const struct qperr_ulp *ulp,
			     const struct qperr_facts *facts)
{
	qperr_text_add(text, "the move to ");
	qperr_text_qp_state(text, facts->cause.code);
	qperr_text_add(text, " was refused");
	add_move_fault(text, facts);
	qperr_text_add(text, " (errno %d)", -facts->cause.status);
}

void qperr_text_gid_table(struct qperr_text *text, const struct qperr_gid_table *table)
{
	const struct qperr_saved_gid *gid;

	for (gid = table->entries; gid < table->entries + table->count; gid++) {
		qperr_text_add(text, "%s%u %pI6c", text->used ? ", " : "", gid->index, gid->raw);
		if (!gid->netdev[0])
			continue;
		qperr_text_add(text, " roce_v%d ", gid->type == IB_GID_TYPE_ROCE_UDP_ENCAP ? 2 : 1);
		qperr_text_word(text, gid->netdev);
	}
	if (table->cut_short)
		qperr_text_add(text, ", more");
}

const char *qperr_gid_entry_name(enum qperr_gid_entry entry)
{
	static const char *const names[] = {
		[QPERR_GID_VALID] = "valid",
		[QPERR_GID_EMPTY] = "empty",
		[QPERR_GID_PAST_TABLE] = "past_table",
		[QPERR_GID_NOT_GIVEN] = "not_given",
	};

	return names[entry];
}

static const char *call_name(const struct qperr_device_event *entry)
{
	switch (entry->kind) {
	case QPERR_DEV_EV_CREATE_QP_REFUSED:
		return "create_qp";
	case QPERR_DEV_EV_CREATE_CQ_REFUSED:
		return "create_cq";
	case QPERR_DEV_EV_REG_MR_REFUSED:
		return "reg_mr";
	default:
		return "cgroup";
	}
}

static void add_reason(struct qperr_text *text, const struct qperr_refusal *refusal)
{
	const char *unit = limits[refusal->kind].unit;

	if (!refusal->exceeded) {
		qperr_text_add(text, "no limit is shown to be the cause");
	} else if (!refusal->has_limit) {
		qperr_text_add(text, "%s is used up", limits[refusal->kind].words);
	} else {
		qperr_text_add(text, "%s is %llu %s; it ", limits[refusal->kind].words,
			       refusal->limit, unit);
		if (refusal->has_used)
			qperr_text_add(text, "had %llu in use and ", refusal->used);
		qperr_text_add(text, "asked for %llu", refusal->size);
	}
	qperr_text_add(text, " (errno %u)", refusal->error);
}

static void add_object(struct qperr_text *text, u16 object)
{
	static const char *const names[] = {
		[UVERBS_OBJECT_PD] = "pd",   [UVERBS_OBJECT_CQ] = "cq", [UVERBS_OBJECT_QP] = "qp",
		[UVERBS_OBJECT_SRQ] = "srq", [UVERBS_OBJECT_AH] = "ah", [UVERBS_OBJECT_MR] = "mr",
	};

	if (QPERR_TABLE_HAS(names, object) && names[object])
		qperr_text_add(text, " object %s", names[object]);
	else if (object)
		qperr_text_add(text, " object 0x%x", object);
}

static void add_amounts(struct qperr_text *text, const struct qperr_refusal *refusal)
{
	qperr_text_add(text, " size %llu unit %s", refusal->size, limits[refusal->kind].unit);
	if (refusal->depth)
		qperr_text_add(text, " depth %u", refusal->depth);
	if (refusal->has_limit && refusal->limit == QPERR_UNLIMITED)
		qperr_text_add(text, " limit unlimited");
	else if (refusal->has_limit)
		qperr_text_add(text, " limit %llu", refusal->limit);
	if (refusal->has_used)
		qperr_text_add(text, " used %llu", refusal->used);
	if (refusal->exceeded)
		qperr_text_add(text, " limited_by %s", limits[refusal->kind].name);
	if (refusal->cgroup_id)
		qperr_text_add(text, " cgroup_inode %llu", refusal->cgroup_id);
}

void qperr_text_refusal_event(struct qperr_text *text, const struct qperr_device_event *entry,
			      u64 last_id)
{
	const struct qperr_refusal *refusal = &entry->refusal;

	qperr_text_add(text, "%s_refused owner ", call_name(entry));
	qperr_text_owner(text, &entry->who);
	if (entry->who.user) {
		qperr_text_add(text, " pid %d uid %u pid_start ", entry->who.pid, entry->who.uid);
		qperr_text_seconds(text, entry->who.start_time);
	}
	qperr_text_add(text, " errno %u", refusal->error);
	add_object(text, refusal->object);
	add_amounts(text, refusal);
	if (entry->repeats) {
		qperr_text_add(text, " repeats %u last ", entry->repeats);
		qperr_text_seconds(text, entry->last_repeat);
	}
	if (refusal->outcome)
		qperr_text_add(text, " succeeded_later %s",
			       refusal->outcome == QPERR_OUTCOME_MENDED ? "yes" : "no");
	if (refusal->id && refusal->id <= last_id)
		qperr_text_add(text, " refusal_id %llu", refusal->id);
	qperr_text_add(text, " reason ");
	add_reason(text, refusal);
}

void qperr_text_refusal_line(struct qperr_text *text, const struct qperr_device_event *entry)
{
	qperr_text_add(text, " %s refused: ", call_name(entry));
	qperr_text_owner(text, &entry->who);
	qperr_text_add(text, " pid %d: ", entry->who.pid);
	add_reason(text, &entry->refusal);
}
