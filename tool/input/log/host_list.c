// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "input/log/host_list.h"

bool host_list_item(const char *list, unsigned long index, char host[LOG_NAME_SIZE])
{
	unsigned long first, last;
	const char *at, *close;
	int stem, width;
	char *end;

	for (; *list; list = at + strcspn(at, ","), list += !!*list) {
		stem = (int)strcspn(list, ",[");
		at = list + stem;
		if (*at != '[' && !index--)
			return snprintf(host, LOG_NAME_SIZE, "%.*s", stem, list) > 0;
		close = *at == '[' ? strchr(at, ']') : at;
		for (; close && at < close && is_digit(at[1]); at = end) {
			first = strtoul(at + 1, &end, 10);
			last = first;
			width = (int)(end - at - 1);
			if (*end == '-')
				last = strtoul(end + 1, &end, 10);
			if (last < first || index <= last - first)
				return snprintf(host, LOG_NAME_SIZE, "%.*s%0*lu%.*s", stem, list,
						width, first + index, (int)strcspn(close + 1, ","),
						close + 1) > 0 &&
				       last >= first;
			index -= last - first + 1;
		}
		if (at != close)
			return false;
	}
	return false;
}
