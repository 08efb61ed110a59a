// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>

#include "base/memory.h"
#include "report/explanation.h"
#include "report/print.h"

/* These keep a typical answer to one screen. -d lifts them. */
#define SHOWN_IN_FULL 2
#define SOURCES_SHOWN 5

void put_error_info(json *object, const struct error_info *info)
{
	static const char *const roles[] = { "cause", "symptom", "consequence", "context" };
	json *cause;
	int i;

	put_string(object, "title", info->title);
	put_string(object, "name", info->name);
	put_string(object, "role", roles[info->role]);
	put_string(object, "meaning", info->meaning);
	put_string(object, "other_end", info->other_end);
	for (i = 0; i < MAX_LIKELY_CAUSES && info->likely_causes[i].hypothesis; i++) {
		cause = add_object(array_at(object, "likely_causes"));
		put_string(cause, "cause", info->likely_causes[i].cause);
		put_string(cause, "check", info->likely_causes[i].check);
	}
	put_string(object, "try_first", info->separator);
}

static void put_source(json *seen, const struct error_source *source)
{
	unsigned int i;
	json *qp;

	put_string(seen, "printer", source->reporter);
	put_string(seen, "host", source->host);
	put_string(seen, "ifname", source->device);
	put_string(seen, "detail", source->detail);
	put_string(seen, "vendor_code", source->vendor_code);
	for (i = 0; i < source->qpn_count; i++) {
		qp = add_object(array_at(seen, "qps"));
		put_number(qp, "lqpn", source->qpns[i]);
		put_format(qp, "hex", "0x%x", source->qpns[i]);
	}
	for (i = 0; i < source->peer_count; i++)
		add_string(array_at(seen, "peers"), source->peers[i]);
	if (source->has_more)
		put_bool(seen, "lists_cut_short", true);
	put_number(seen, "line", (int64_t)source->first_line);
	put_number(seen, "count", (int64_t)source->count);
}

static void put_group(json *error, const struct error_group *group)
{
	size_t i;

	put_error_info(error, group->info);
	if (group->code_kind)
		put_number(error, group->code_kind, group->code);
	put_number(error, "count", (int64_t)group->count);
	for (i = 0; i < group->source_count; i++)
		put_source(add_object(array_at(error, "seen")), &group->sources[i]);
	if (group->unlisted)
		put_number(error, "unlisted", (int64_t)group->unlisted);
	for (i = 0; i < group->caveat_count; i++)
		add_string(array_at(error, "caveats"), group->caveats[i]);
}

json *explanation_report(const struct error_groups *groups)
{
	json *errors = json_object_new_array();
	enum role role;
	size_t i;

	/* Context with no error beside it is nothing to report. */
	for (role = ROLE_CAUSE; role < ROLE_CONTEXT || (role == ROLE_CONTEXT && length_of(errors));
	     role++) {
		for (i = 0; i < groups->count; i++) {
			if (groups->items[i].info->role == role &&
			    !equals(groups->items[i].info->name, "SUCCESS"))
				put_group(add_object(errors), &groups->items[i]);
		}
	}
	return errors;
}

static void describe_source(struct text *line, json *seen)
{
	AUTO_TEXT struct text peers = {};
	json *qp;
	size_t i;

	text_add(line, "%s", get_string(seen, "printer"));
	if (get_string(seen, "host"))
		text_add(line, " on %s", get_string(seen, "host"));
	if (get_string(seen, "ifname"))
		text_add(line, ", %s", get_string(seen, "ifname"));
	for (i = 0; (qp = item_at(get_child(seen, "qps"), i)); i++)
		text_add(line, ", QP %s (%s)", get_string(qp, "lqpn"), get_string(qp, "hex"));
	join_strings(&peers, get_child(seen, "peers"), ", ");
	if (peers.length)
		text_add(line, ", peer %s", peers.data);
	if (get_child(seen, "lists_cut_short"))
		text_add(line, " and more");
	if (get_string(seen, "detail"))
		text_add(line, ", %s", get_string(seen, "detail"));
	if (get_string(seen, "vendor_code"))
		text_add(line, ", vendor code %s", get_string(seen, "vendor_code"));
	if (json_object_get_int64(get_child(seen, "count")) > 1)
		text_add(line, "; %s times from line %s", get_string(seen, "count"),
			 get_string(seen, "line"));
	else
		text_add(line, "; line %s", get_string(seen, "line"));
}

static void draw_sources(FILE *out, json *error)
{
	int64_t hidden = json_object_get_int64(get_child(error, "unlisted"));
	AUTO_TEXT struct text line = {};
	json *seen;
	size_t i;

	for (i = 0; (seen = item_at(get_child(error, "seen"), i)); i++) {
		if (i >= SOURCES_SHOWN && !print_options.details) {
			hidden += json_object_get_int64(get_child(seen, "count"));
			continue;
		}
		text_clear(&line);
		describe_source(&line, seen);
		draw_field(out, i ? "" : "Printed by", line.data);
	}
	text_clear(&line);
	if (hidden)
		text_add(&line, "and %jd more%s", hidden,
			 print_options.details ? "" : "; -d shows more");
	draw_field(out, "", line.data);
}

static void draw_brief(FILE *out, json *error, const char *prefix)
{
	static const char *const code_kinds[] = { "status", "event", "reason", "syndrome" };
	AUTO_TEXT struct text codes = {};
	size_t i;

	for (i = 0; i < ARRAY_SIZE(code_kinds); i++) {
		if (get_string(error, code_kinds[i]))
			text_join(&codes, ", ", "%s %s", code_kinds[i],
				  get_string(error, code_kinds[i]));
	}
	if (codes.length && get_string(error, "name"))
		text_add(&codes, ", %s", get_string(error, "name"));
	draw_heading(out, codes.length ? "%s%s (%s)" : "%s%s%s", prefix, get_string(error, "title"),
		     text_of(&codes));
	draw_sources(out, error);
	draw_field(out, "Detail", get_string(error, "detail"));
	draw_field(out, "Meaning", get_string(error, "meaning"));
	draw_list(out, "Caution", get_child(error, "caveats"));
}

void draw_error_info(FILE *out, json *error, const char *prefix)
{
	json *cause;
	size_t i;

	draw_brief(out, error, prefix);
	draw_field(out, "Other end", get_string(error, "other_end"));
	for (i = 0; (cause = item_at(get_child(error, "likely_causes"), i)); i++) {
		draw_field(out, i ? "" : "Likely", get_string(cause, "cause"));
		draw_command(out, "", get_string(cause, "check"));
	}
	draw_field(out, "Try first", get_string(error, "try_first"));
}

static const char *prefix_for(json *error, bool first)
{
	const char *role = get_string(error, "role");

	if (equals(role, "cause"))
		return first ? "Cause, the first real error: " :
			       "Another cause, or a result of the first: ";
	if (equals(role, "symptom"))
		return "Symptom: ";
	return equals(role, "consequence") ? "Consequence: " : "Context: ";
}

void draw_explanation(FILE *out, json *errors)
{
	bool in_full, shortened = false;
	json *error;
	size_t i;

	if (!length_of(errors))
		fputs("No RDMA error was found.\n", out);
	for (i = 0; (error = item_at(errors, i)); i++) {
		bool is_cause = equals(get_string(error, "role"), "cause");

		in_full = print_options.details || !i || (is_cause && i < SHOWN_IN_FULL);
		shortened |= is_cause && !in_full;
		fputs(i ? "\n" : "", out);
		(in_full ? draw_error_info : draw_brief)(out, error, prefix_for(error, !i));
	}
	if (shortened)
		fputs("\n-d gives the likely causes of each.\n", out);
}
