// SPDX-License-Identifier: GPL-2.0
#include <linux/jhash.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "base/losses.h"
#include "base/ulp.h"
#include "compat/compat.h"
#include "record/stack.h"

#define MAX_FRAMES 28
#define MAX_NAME 64
#define MAX_TEXT 640
#define CACHE_SETS 64
#define CACHE_WAYS 4

struct trace {
	unsigned long frames[MAX_FRAMES];
	unsigned int depth;
};

struct qperr_stack {
	refcount_t refs;
	struct qperr_stack_meaning meaning;
	struct trace trace;
	char text[MAX_TEXT];
};

/* Naming a frame is slow, and a host has few different stacks. */
static DEFINE_SPINLOCK(cache_lock);
static struct qperr_stack *cache[CACHE_SETS][CACHE_WAYS];

struct qperr_stack *qperr_stack_get(struct qperr_stack *stack)
{
	if (stack)
		refcount_inc(&stack->refs);
	return stack;
}

void qperr_stack_put(struct qperr_stack *stack)
{
	if (stack && refcount_dec_and_test(&stack->refs))
		kfree(stack);
}

const char *qperr_stack_text(const struct qperr_stack *stack)
{
	return stack ? stack->text : "";
}

/* Drops the module and a compiler's suffix. A frame with no name is an address: never shown. */
static bool name_frame(unsigned long frame, char *name)
{
	if (within_module(frame, THIS_MODULE))
		return false;
	/* A call can be the last instruction of its function. */
	snprintf(name, MAX_NAME, "%ps", (void *)(frame - 1));
	name[strcspn(name, " .")] = '\0';
	return !str_has_prefix(name, "0x");
}

static void interpret(const struct trace *trace, struct qperr_stack_meaning *meaning, char *text)
{
	unsigned int i, used = 0;
	char name[MAX_NAME];

	for (i = 0; i < trace->depth; i++) {
		if (!name_frame(trace->frames[i], name))
			continue;
		if (!meaning->recovery_function)
			meaning->recovery_function = qperr_ulp_match_recovery(name,
									      &meaning->recovering);
		if (text && used + strlen(name) + 2 <= MAX_TEXT)
			used += scnprintf(text + used, MAX_TEXT - used, "%s%s", used ? " " : "",
					  name);
	}
}

static struct qperr_stack *find_cached(struct qperr_stack **set, const struct trace *trace)
{
	struct qperr_stack *stack = NULL;
	int way;

	spin_lock(&cache_lock);
	for (way = 0; way < CACHE_WAYS && set[way] && !stack; way++) {
		if (!memcmp(set[way]->trace.frames, trace->frames, sizeof(trace->frames)))
			stack = qperr_stack_get(set[way]);
	}
	spin_unlock(&cache_lock);
	return stack;
}

static void add_to_cache(struct qperr_stack **set, struct qperr_stack *stack)
{
	struct qperr_stack *oldest;

	spin_lock(&cache_lock);
	oldest = set[CACHE_WAYS - 1];
	memmove(set + 1, set, (CACHE_WAYS - 1) * sizeof(*set));
	set[0] = qperr_stack_get(stack);
	spin_unlock(&cache_lock);
	qperr_stack_put(oldest);
}

/* Frames are named here and now: once the caller returns, its module may be unloaded. */
struct qperr_stack *qperr_stack_take(struct qperr_stack_meaning *meaning)
{
	struct qperr_stack **set, *stack;
	struct trace trace = {};

	might_sleep();
	*meaning = (struct qperr_stack_meaning){};
	trace.depth = qperr_save_stack(trace.frames, MAX_FRAMES);
	if (!trace.depth)
		return NULL;
	set = cache[jhash(trace.frames, trace.depth * sizeof(long), 0) % CACHE_SETS];
	stack = find_cached(set, &trace);
	if (stack) {
		*meaning = stack->meaning;
		return stack;
	}

	stack = kzalloc(sizeof(*stack), QPERR_GFP);
	interpret(&trace, meaning, stack ? stack->text : NULL);
	if (!stack) {
		atomic_long_inc(&qperr_lost.stacks);
		return NULL;
	}
	refcount_set(&stack->refs, 1);
	stack->meaning = *meaning;
	stack->trace = trace;
	add_to_cache(set, stack);
	return stack;
}

/* When a module goes, its addresses can come to mean other functions. */
void qperr_stack_forget_all(void)
{
	int set, way;

	spin_lock(&cache_lock);
	for (set = 0; set < CACHE_SETS; set++) {
		for (way = 0; way < CACHE_WAYS; way++) {
			qperr_stack_put(cache[set][way]);
			cache[set][way] = NULL;
		}
	}
	spin_unlock(&cache_lock);
}
