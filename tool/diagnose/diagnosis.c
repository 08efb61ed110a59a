// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>

#include "base/memory.h"
#include "diagnose/diagnosis.h"
#include "model/facts.h"
#include "report/print.h"

#define PROBED \
	(IS(PROBE_ANSWERED) | IS(PROBE_UNANSWERED) | IS(PROBE_LOST_FULL_SIZE) | IS(PROBE_LOST_SOME))
#define SHOWN_BY_PROBE (IS(NEVER_REACHED_PEER) | IS(MTU_BLACK_HOLE) | IS(PACKET_LOSS))
#define SHOWN_BY_MERGE (IS(PEER_CLOSED_FIRST) | IS(PEER_FAILED_FIRST))

struct diagnosis diagnose(const struct record *record, const struct peer *peer)
{
	uint64_t signs = own_signs(record);

	if (peer && peer->record)
		signs |= peer_signs(record, peer, signs);
	return (struct diagnosis){ record, first_rule_that_fits(signs), signs };
}

const char *verdict_name(const struct diagnosis *diagnosis)
{
	return verdict_texts[diagnosis->rule->verdict].name;
}

void put_verdict(json *object, const struct diagnosis *diagnosis)
{
	static const char *const confidences[] = { "open", "likely", "certain" };

	put_string(object, "verdict", verdict_name(diagnosis));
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
			const struct record *record)
{
	const struct {
		const char *name, *value, *placeholder;
	} * slot, slots[] = {
		{ "@QP", record_get(record, "id"), "ID" },
		{ "@DEV", record_get(record, "device"), "DEV" },
		{ "@PEER", peer_address(record), "PEER" },
		{ "@IF", record_get(record, "interface") ?: record_get(record, "netdev"),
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

static bool can_probe(const struct diagnosis *diagnosis)
{
	return !(diagnosis->signs & PROBED) && !record_is(diagnosis->record, "transport", "ib");
}

/* The command that would show whether one of the open @verdicts is right. */
static const char *settling_check(const struct diagnosis *diagnosis, uint64_t verdicts)
{
	if (verdicts & SHOWN_BY_PROBE && can_probe(diagnosis))
		return probe_check;
	if (verdicts & (SHOWN_BY_MERGE | IS(PEER_WENT_SILENT)) &&
	    !(diagnosis->signs & IS(PEER_WAS_THERE)))
		return verdict_texts[UNDETERMINED].check;
	return verdict_texts[__builtin_ctzll(verdicts)].check;
}

static void add_measurements(json *facts, const struct record *record, uint64_t signs)
{
	double budget = retry_budget(record);

	if (record_get(record, "created_mono"))
		add_format(facts, "the QP was %.3f s old when %s",
			   origin_mono(record) - birth_mono(record),
			   record_get(record, "found_at") ? "the failure was found" : "it failed");
	if (signs & IS(SILENCE) && budget)
		add_format(facts, "its retries last %.3f s in all%s", budget,
			   signs & IS(RETRIES_RAN_OUT) && record_get(record, "created_mono") &&
					   origin_mono(record) - birth_mono(record) < 2 * budget ?
				   ", so it failed on one of its first requests" :
				   "");
	if (record_get(record, "counter_rises"))
		add_format(facts, "the port's error counters over the %s s around it: %s",
			   record_get(record, "counter_window") ?: "?",
			   record_get(record, "counter_rises"));
	if (record_get(record, "probe_sent"))
		add_format(facts,
			   "%s s later, of %s pings of each size, %s small and %s of %s bytes were "
			   "answered",
			   record_get(record, "probe_delay") ?: "?",
			   record_get(record, "probe_sent"),
			   record_get(record, "probe_small") ?: "?",
			   record_get(record, "probe_full") ?: "?",
			   record_get(record, "probe_full_size") ?: "?");
}

static void put_candidates(json *reasons, const struct diagnosis *diagnosis, uint64_t candidates)
{
	json *candidate;
	int verdict;

	for (verdict = 0; verdict < VERDICTS; verdict++) {
		if (!(candidates & IS(verdict)))
			continue;
		candidate = add_object(array_at(reasons, "candidates"));
		put_string(candidate, "verdict", verdict_texts[verdict].name);
		put_string(candidate, "summary", verdict_texts[verdict].summary);
		put_command(candidate, "check", settling_check(diagnosis, IS(verdict)),
			    diagnosis->record);
	}
}

void put_diagnosis(json *object, const struct diagnosis *diagnosis)
{
	const struct verdict_text *text = &verdict_texts[diagnosis->rule->verdict];
	uint64_t candidates = open_candidates(diagnosis->rule, diagnosis->signs);
	json *reasons = json_object_new_object();
	int sign;

	put_verdict(object, diagnosis);
	put_child(object, "diagnosis", reasons);
	put_string(reasons, "summary", text->summary);
	array_at(reasons, "evidence_for");
	array_at(reasons, "evidence_against");
	for (sign = 0; sign < SIGNS; sign++) {
		if (diagnosis->signs & IS(sign) && sign_sentences[sign])
			add_string(array_at(reasons, text->doubted_by & IS(sign) ?
							     "evidence_against" :
							     "evidence_for"),
				   sign_sentences[sign]);
	}
	add_measurements(array_at(reasons, "measurements"), diagnosis->record, diagnosis->signs);
	put_candidates(reasons, diagnosis, candidates);
	put_command(reasons, "next",
		    candidates ? settling_check(diagnosis, candidates) : text->check,
		    diagnosis->record);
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
