// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>

#include "base/memory.h"
#include "input/log/refused_call.h"

#define MAX_ERRNO 133
/* "create_qp" or "QP creation". The argument is a literal; checkpatch: ignore MACRO_ARG_REUSE */
#define MAKING(object)                                                          \
	"\\w*(?:creat|alloc)(?:e|ing|ate|ating)?[ _](?:[a-z]+[ _]){0,3}" object \
	"(?![a-z])\\w*|\\b" object " (?:creat|alloc)\\w*"
#define MOVE_TO(state) \
	"(?:\\bto|next.state|state|QPS|qp|_to)[ _:=(]+(?:state )?(?:IBV_QPS_)?" state "(?![a-z2])"

/* The first that fits counts: "ibv_modify_qp failed" may go on to name the step. */
static struct {
	enum call call;
	struct expression words;
} calls[] = {
	{ CALL_TO_RTS, { "(?:RTR2RTS|\\bR2S\\b|DCI, RTS)\\w*|(?<!curr )" MOVE_TO("RTS") } },
	{ CALL_TO_RTR,
	  { "(?:INIT2RTR|\\bR2R\\b|DCI, RTR|obj_modify\\((?:opcode=)?(?:0x)?503)\\w*|"
	    "(?<!curr )" MOVE_TO("RTR") } },
	{ CALL_TO_INIT,
	  { "(?:RST2INIT|DCI, INIT)\\w*|(?:QP|DCT|next.state|"
	    "QPS)[ _\\d]+(?:state )?(?:to )?(?:state )?(?-i:INIT)\\b|\\binit QP\\b" } },
	{ CALL_TO_RTR,
	  { "\\w*(?:modify_qp|qp_modify)\\w*|modify(?:ing)? (?:the |RC |UD )?(?:QP|"
	    "queue pair)|connect to remote QP" } },
	{ CALL_REG_MR,
	  { "\\w*(?<!de)(?:reg_(?:user_|dmabuf_)?mr|mr_reg|umem_reg|umem.get|"
	    "ucp_mem_map)\\w*|(?<!de|un)register(?:ing)? (?:[a-z]+ ){0,2}(?:MRs?|"
	    "memory|buffer|address)\\b|\\b(?:mem|memory|MR) registration|" MAKING(
		    "(?:MR|memory region|mkey)") } },
	{ CALL_CREATE_SRQ, { MAKING("(?:SRQ|shared receive queue)") } },
	{ CALL_CREATE_CQ,
	  { MAKING("(?:CQs?|completion queue)") "|\\w*(?:cq_open|obj_create\\(CQ\\))|open CQ" } },
	{ CALL_CREATE_QP,
	  { MAKING("(?:QPs?|queue.pair|DC[IT])") "|\\w*(?:obj_create\\((?:QP|DCT)\\)|qp_create|"
						 "create_rc)" } },
	{ CALL_CREATE_AH, { MAKING("(?:AH|address handle)") "|\\bfi_av_insert" } },
	{ CALL_ALLOC_PD, { MAKING("(?:PD|protection domain)") } },
	{ CALL_DEVX, { "\\w*devx_(?:obj_create|alloc_uar|uar)\\w*" } },
	{ CALL_OPEN_ENDPOINT,
	  { "\\bfi_(?:endpoint|enable|domain|fabric|av_open)\\b|NET/OFI .*?\\K(?:creat|"
	    "allocat|open|enabl)\\w* (?:[a-z]+ ){0,3}(?:endpoint|domain|AV)\\b" } },
	{ CALL_POST,
	  { "\\w*(?:ibv?_post_(?:send|recv|srq_recv)|ibv_wr_complete)|"
	    "\\bpost[ _](?:an? )?(?:send|recv|receive)\\b" } },
	{ CALL_QUERY_GID,
	  { "\\w*query[ _]gid\\w*|(?:read|get) (?:local )?s?gid|no suitable GID|"
	    "roce_?get_?version|GID is NULL|find a gid" } },
	{ CALL_FIND_DEVICE,
	  { "\\w*(?:ibv_get_device_list|get_device_list|rdma_get_devices)|"
	    "fi_getinfo(?=\\W* failed)|\\bno (?:available |active |usable )?(?:IB|RDMA|"
	    "InfiniBand|RNIC|HCA)(?:[ -](?:capable )?devices?| found|$)|(?:find|get|"
	    "load) (?:any |the )?(?:IB|RDMA|verbs|InfiniBand(?:/RoCE)?) devices?|"
	    "\\bIB device \\S+ not found" } },
	{ CALL_OPEN_DEVICE,
	  { "\\w*(?:ibv|mlx5dv)_open_device|\\bopen (?:the |an? )?(?:IB |RDMA |"
	    "verbs )?(?:device|HCA)\\b|\\bopen \\S*/uverbs\\d" } },
	{ CALL_OPEN_CM,
	  { "\\brdma_create_(?:event_channel|id)|\\w*cm_create_(?:event_channel|id)|"
	    "open RDMA device" } },
	{ CALL_BIND,
	  { "\\brdma_(?:bind_addr|listen)|\\w*cm_(?:bind_addr|listen)|binding CM ID|"
	    "listen(?:ing)? on (?:the )?'?rdma" } },
	{ CALL_RESOLVE_ADDRESS, { "\\w*rdma_resolve_addr" } },
	{ CALL_RESOLVE_ROUTE, { "\\w*rdma_resolve_route" } },
	{ CALL_ACCEPT, { "\\brdma_accept\\b" } },
	{ CALL_CONNECT, { "\\brdma_connect\\b" } },
};

enum call call_in(struct span text, struct span *words)
{
	static struct expression gpu = { "\\((?:cuda|rocm)\\)|VRAM|GPU memory|dmabuf" };
	struct span found;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(calls); i++) {
		found = expression_find(&calls[i].words, text);
		if (!found.start)
			continue;
		if (words)
			*words = found;
		if (calls[i].call == CALL_REG_MR && expression_is_in(&gpu, text))
			return CALL_REG_GPU_MR;
		return calls[i].call;
	}
	return CALL_NONE;
}

#define NAMED(number)           \
	{                       \
		number, #number \
	}
/* Those that RDMA's calls give. "No such device or address" must precede "No such device". */
static const struct known_errno {
	int number;
	const char *name;
} errnos[] = {
	NAMED(EPERM),	     NAMED(ENOENT),	     NAMED(EIO),	NAMED(ENXIO),
	NAMED(EBADF),	     NAMED(EAGAIN),	     NAMED(ENOMEM),	NAMED(EACCES),
	NAMED(EFAULT),	     NAMED(EBUSY),	     NAMED(ENODEV),	NAMED(EINVAL),
	NAMED(EMFILE),	     NAMED(ENOSPC),	     NAMED(ENOSYS),	NAMED(ENODATA),
	NAMED(ECOMM),	     NAMED(EPROTONOSUPPORT), NAMED(EOPNOTSUPP), NAMED(EAFNOSUPPORT),
	NAMED(EADDRINUSE),   NAMED(EADDRNOTAVAIL),   NAMED(ENETDOWN),	NAMED(ENETUNREACH),
	NAMED(ECONNABORTED), NAMED(ECONNRESET),	     NAMED(ETIMEDOUT),	NAMED(ECONNREFUSED),
	NAMED(EHOSTUNREACH), NAMED(EREMOTEIO),
};

/* Where @words, which may have been wrapped at their spaces, start as words of their own. */
static bool starts_with_words(struct span text, const char *words)
{
	for (; *words; words++, text.start++) {
		if (text.start == text.end ||
		    (*text.start == WRAP ? ' ' : *text.start | 0x20) != (*words | 0x20))
			return false;
	}
	return true;
}

/* One expression for every errno's name and text. The tool never leaves the C locale. */
static const char *errno_words(void)
{
	struct text source = {};
	const char *at;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(errnos); i++) {
		text_add(&source, "%s%s|", i ? "|" : "(?<![a-z])(?:", errnos[i].name);
		for (at = strerror(errnos[i].number); *at; at++)
			text_append(&source, *at == ' ' ? "\\s" : at, *at == ' ' ? 2 : 1);
	}
	text_add(&source, ")\\b");
	return source.data;
}

int errno_in_words(struct span text)
{
	static struct expression words;
	struct span found;
	size_t i;

	words.source = words.source ?: errno_words();
	found = expression_find(&words, text);
	for (i = 0; found.start && i < ARRAY_SIZE(errnos); i++) {
		if (starts_with_words(found, errnos[i].name) ||
		    starts_with_words(found, strerror(errnos[i].number)))
			return errnos[i].number;
	}
	return 0;
}

/* A call that returns 1 or -1 says only that it failed. */
static int errno_by_number(struct span text)
{
	static struct expression labelled = { "errno[\\s:=(\\[]*-?(\\d{1,3})\\b" };
	static struct expression returned = {
		"\\b(?:err|error|errcode|code|ret|rc|rv|res|returned|completed|status|"
		"failed|with)[\\s:=,(\\[]*-?(\\d{1,3})\\b(?!\\.\\d|\\s(?:bytes|entries))"
	};
	static struct expression negative = { "[:(\\[]\\s?-(\\d{1,3})\\b" };
	struct span found = expression_find(&labelled, text);
	long number;

	if (found.start)
		return (int)strtol(found.start, NULL, 10);
	found = expression_find(&returned, text);
	if (!found.start)
		found = expression_find(&negative, text);
	number = found.start ? strtol(found.start, NULL, 10) : 0;
	return number > 1 ? (int)number : 0;
}

int errno_in(struct span text)
{
	int number = errno_in_words(text) ?: errno_by_number(text);

	return number <= MAX_ERRNO ? number : 0;
}

static int positive_errno(int64_t number)
{
	return number >= -MAX_ERRNO && number <= MAX_ERRNO ? abs((int)number) : 0;
}

void add_errno(struct log_error *error, int64_t number)
{
	const struct known_errno *known = errnos;
	int positive = positive_errno(number);

	while (known < errnos + ARRAY_SIZE(errnos) && known->number != positive)
		known++;
	if (known < errnos + ARRAY_SIZE(errnos))
		add_detail(error, "errno %d (%s, %s)", positive, known->name, strerror(positive));
	else if (positive)
		add_detail(error, "errno %d (%s)", positive, strerror(positive));
}

void set_refused_call(struct log_error *error, enum call call, int64_t number)
{
	bool is_move = call == CALL_TO_INIT || call == CALL_TO_RTR || call == CALL_TO_RTS;

	error->info = refusal_info(call, positive_errno(number));
	error->cause = (struct cause){ .kind = is_move ? CAUSE_MOVE_REFUSED : CAUSE_CALL_REFUSED,
				       .code = positive_errno(number) ?: -1 };
	add_errno(error, number);
}
