// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>

#include "model/record.h"
#include "report/diagnosis.h"
#include "report/print.h"

void put_verdict(json *object, const struct diagnosis *diagnosis)
{
	static const char *const confidences[] = { "open", "likely", "certain" };

	put_string(object, "verdict", diagnosis->verdict->name);
	put_string(object, "confidence", confidences[diagnosis->rule->confidence]);
	put_string(object, "rule", diagnosis->rule->name);
}

/* People paste these commands into a shell, and a dump can come from anyone. */
static void add_shell_word(struct text *command, const char *word, const char *placeholder)
{
	const char *at = word;

	while (at && (isalnum((unsigned char)*at) || (at != word && *at && strchr("._:-", *at))))
		at++;
	text_add(command, "%s", (at && at != word && !*at) ? word : placeholder);
}

static void put_command(json *object, const char *key, const char *pattern,
			const struct observation *failure)
{
	const struct record *record = failure->record;
	const struct {
		const char *name, *value, *placeholder;
	} * slot, slots[] = {
		{ "@QP", record_get(record, KEY_ID), "ID" },
		{ "@DEV", failure->device, "DEV" },
		{ "@PEER", failure->peer.address, "PEER" },
		{ "@IF", record_get(record, KEY_INTERFACE) ?: record_get(record, KEY_NETDEV),
		  "INTERFACE" },
		{},
	};
	AUTO_TEXT struct text command = {};

	while (*pattern) {
		for (slot = slots; slot->name && !starts_with(pattern, slot->name); slot++)
			;
		if (slot->name)
			add_shell_word(&command, slot->value, slot->placeholder);
		else
			text_append(&command, pattern, 1);
		pattern += slot->name ? strlen(slot->name) : 1;
	}
	put_string(object, key, command.data);
}

static void add_measurements(json *facts, const struct observation *failure)
{
	double budget = failure->retry_seconds, age = failure->when.latest - failure->created;
	const struct record *record = failure->record;

	if (record_get(record, KEY_CREATED_MONO))
		add_format(facts, "the QP was %.3f s old when %s", age,
			   record_get(record, KEY_FOUND_AT) ? "the failure was found" :
							      "it failed");
	if (has_evidence(failure->evidence, SILENCE) && budget)
		add_format(facts, "its retries last %.3f s in all%s", budget,
			   has_evidence(failure->evidence, RETRIES_RAN_OUT) &&
					   record_get(record, KEY_CREATED_MONO) &&
					   age < 2 * budget ?
				   ", so it failed on one of its first requests" :
				   "");
	if (record_get(record, KEY_COUNTER_RISES))
		add_format(facts, "the port's error counters over the %s s around it: %s",
			   record_get(record, KEY_COUNTER_WINDOW) ?: "?",
			   record_get(record, KEY_COUNTER_RISES));
	if (record_get(record, KEY_PROBE_SENT))
		add_format(facts,
			   "%s s later, of %s pings of each size, %s small and %s of %s bytes were "
			   "answered",
			   record_get(record, KEY_PROBE_DELAY) ?: "?",
			   record_get(record, KEY_PROBE_SENT),
			   record_get(record, KEY_PROBE_SMALL) ?: "?",
			   record_get(record, KEY_PROBE_FULL) ?: "?",
			   record_get(record, KEY_PROBE_FULL_SIZE) ?: "?");
}

static void put_candidates(json *reasons, const struct diagnosis *diagnosis)
{
	struct candidate candidates[CANDIDATE_LIST_SIZE];
	size_t i, count = find_candidates(diagnosis, candidates);
	json *entry;

	for (i = 0; i < count; i++) {
		entry = add_object(array_at(reasons, "candidates"));
		put_string(entry, "verdict", candidates[i].hypothesis->name);
		put_string(entry, "summary", candidates[i].hypothesis->summary);
		put_command(entry, "check", candidates[i].check, diagnosis->failure);
	}
}

void put_diagnosis(json *object, const struct diagnosis *diagnosis)
{
	json *in_favour, *against, *reasons = json_object_new_object();
	enum evidence evidence;

	put_verdict(object, diagnosis);
	put_child(object, "diagnosis", reasons);
	put_string(reasons, "summary", diagnosis->verdict->summary);
	in_favour = array_at(reasons, "evidence_for");
	against = array_at(reasons, "evidence_against");
	for (evidence = 0; evidence < EVIDENCE_KINDS; evidence++) {
		if (has_evidence(diagnosis->evidence, evidence) && evidence_sentence(evidence))
			add_string(speaks_against(diagnosis, evidence) ? against : in_favour,
				   evidence_sentence(evidence));
	}
	add_measurements(array_at(reasons, "measurements"), diagnosis->failure);
	put_candidates(reasons, diagnosis);
	put_command(reasons, "next", next_check(diagnosis), diagnosis->failure);
}

void draw_diagnosis(FILE *out, json *object)
{
	json *reasons = get_child(object, "diagnosis"), *candidate;
	AUTO_TEXT struct text line = {};
	size_t i;

	if (!reasons)
		return;
	text_add(&line, "%s", get_string(object, "verdict"));
	if (!get_child(reasons, "candidates"))
		text_add(&line, " (%s)", get_string(object, "confidence"));
	text_add(&line, ": %s", get_string(reasons, "summary"));
	draw_field(out, "Verdict", line.data);
	draw_list(out, "Evidence", get_child(reasons, "evidence_for"));
	draw_list(out, "Against", get_child(reasons, "evidence_against"));
	draw_list(out, "Measured", get_child(reasons, "measurements"));
	for (i = 0; (candidate = item_at(get_child(reasons, "candidates"), i)); i++) {
		text_clear(&line);
		text_add(&line, "%s: %s", get_string(candidate, "verdict"),
			 get_string(candidate, "summary"));
		draw_field(out, i ? "" : "Could be", line.data);
		if (!equals(get_string(candidate, "check"),
			    get_string(item_at(get_child(reasons, "candidates"), i + 1), "check")))
			draw_command(out, "", get_string(candidate, "check"));
	}
	draw_command(out, "Next", get_string(reasons, "next"));
}
