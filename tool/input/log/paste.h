/* SPDX-License-Identifier: GPL-2.0 */
/* Undoes what terminals, mail, Markdown and web pages do to a line. */
#ifndef TOOL_INPUT_LOG_PASTE_H
#define TOOL_INPUT_LOG_PASTE_H

#include "base/text.h"

/* Leaves printable ASCII with single spaces, and no quoting or marks. False if it was so. */
bool clean_line(struct text *line);
/* Only colours and unusual spaces, and only if its start has any. Returns the new length. */
size_t undecorate(char *line, size_t length);
/* Whether cleaning could join the parts of a word, as in "CREATE\_QP". */
bool may_hide_words(const char *line, size_t length);

/* An indent, or the mark of a quotation or a table. */
static inline bool is_margin(char byte)
{
	return byte == ' ' || byte == '>' || byte == '|';
}

#endif
