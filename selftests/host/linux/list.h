/* SPDX-License-Identifier: GPL-2.0 */
#ifndef HOST_LINUX_LIST_H
#define HOST_LINUX_LIST_H

#include <linux/types.h>

struct list_head {
	struct list_head *next;
	struct list_head *prev;
};

static inline void link_pair(struct list_head *first, struct list_head *second)
{
	first->next = second;
	second->prev = first;
}

static inline void INIT_LIST_HEAD(struct list_head *head)
{
	link_pair(head, head);
}

static inline void list_add_tail(struct list_head *entry, struct list_head *head)
{
	link_pair(head->prev, entry);
	link_pair(entry, head);
}

static inline void list_del_init(struct list_head *entry)
{
	link_pair(entry->prev, entry->next);
	INIT_LIST_HEAD(entry);
}

static inline void list_move_tail(struct list_head *entry, struct list_head *head)
{
	list_del_init(entry);
	list_add_tail(entry, head);
}

static inline void list_move(struct list_head *entry, struct list_head *head)
{
	list_del_init(entry);
	list_add_tail(entry, head->next);
}

static inline void list_splice_tail_init(struct list_head *from, struct list_head *to)
{
	while (from->next != from)
		list_move_tail(from->next, to);
}

#endif
