// SPDX-License-Identifier: GPL-2.0
#include "decode/error_info.h"

void put_topic(json *object, const struct topic *topic)
{
	static const char *const roles[] = { "cause", "symptom", "consequence", "context" };
	json *lead;
	int i;

	put_string(object, "title", topic->title);
	put_string(object, "name", topic->name);
	put_string(object, "role", roles[topic->role]);
	put_string(object, "meaning", topic->meaning);
	put_string(object, "other_end", topic->other_end);
	for (i = 0; i < MAX_LEADS && topic->leads[i].cause; i++) {
		lead = add_object(array_at(object, "likely_causes"));
		put_string(lead, "cause", topic->leads[i].cause);
		put_string(lead, "check", topic->leads[i].check);
	}
}
