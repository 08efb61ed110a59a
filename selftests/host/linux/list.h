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

static inline void list_del(struct list_head *entry)
{
	link_pair(entry->prev, entry->next);
}

static inline void list_move_tail(struct list_head *entry, struct list_head *head)
{
	list_del(entry);
	list_add_tail(entry, head);
}

static inline void list_move(struct list_head *entry, struct list_head *head)
{
	list_del(entry);
	list_add_tail(entry, head->next);
}

#define list_entry(link, type, member) ((type *)((char *)(link)-offsetof(type, member)))

#endif
