// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "base/memory.h"
#include "commands/command.h"
#include "decode/cm.h"
#include "decode/drivers.h"
#include "decode/event.h"
#include "decode/mlx5.h"
#include "decode/status.h"
#include "decode/terminate.h"
#include "decode/timers.h"
#include "report/explanation.h"
#include "report/print.h"

#define DEFAULT_RETRIES 7

/* Fills @numbers from a list such as "1/1/0". Returns how many, or 0 if it has anything else. */
static int read_numbers(const char *value, int64_t *numbers, int most)
{
	AUTO_FREE char *copy = copy_string(value);
	char *word, *cursor = copy;
	uint64_t number;
	int count = 0;

	while ((word = strsep(&cursor, " /,"))) {
		if (!*word)
			continue;
		if (count == most || !parse_number(word + (*word == '-'), &number) ||
		    number > UINT32_MAX)
			return 0;
		numbers[count++] = *word == '-' ? -(int64_t)number : (int64_t)number;
	}
	return count;
}

static int64_t code_of(const char *value, int (*by_words)(const char *words))
{
	int64_t number;

	return read_numbers(value, &number, 1) ? number : by_words(value);
}

static bool put_coded(json *answer, const struct error_info *info, const char *kind, int64_t code)
{
	if (info) {
		put_error_info(answer, info);
		put_number(answer, kind, code);
	}
	return info;
}

static bool decode_status(json *answer, const char *value)
{
	int64_t status = code_of(value, status_by_words);

	return put_coded(answer, status_info(status), "status", status);
}

static bool decode_event(json *answer, const char *value)
{
	int64_t event = code_of(value, event_by_words);

	return put_coded(answer, event_info(event), "event", event);
}

static bool decode_reject(json *answer, const char *value)
{
	int32_t reason = (int32_t)code_of(value, reject_by_words);

	if (!reject_info(reason)->name)
		return false;
	if (reason < 0)
		put_format(answer, "detail", "errno %d, not a reason code", -reason);
	return put_coded(answer, reject_info(reason), reason < 0 ? "errno" : "reason", abs(reason));
}

static bool decode_syndrome(json *answer, const char *value)
{
	int64_t syndrome;

	if (!read_numbers(value, &syndrome, 1) || syndrome_status(syndrome) < 0)
		return false;
	put_format(answer, "syndrome", "0x%02jx", syndrome);
	return put_coded(answer, status_info(syndrome_status(syndrome)), "status",
			 syndrome_status(syndrome));
}

/* The last 16 bytes, however they are grouped. A word that ends in a colon is an offset. */
static bool read_last_row(const char *value, uint8_t row[CQE_ROW_SIZE])
{
	AUTO_TEXT struct text digits = {};
	char pair[3] = "";
	size_t i, length;

	for (; *value; value += length + strspn(value + length, " \t\r\n")) {
		value += starts_with(value, "0x") ? 2 : 0;
		length = strcspn(value, " \t\r\n");
		if (length && value[length - 1] != ':')
			text_append(&digits, value, length);
	}
	if (digits.length < 2UL * CQE_ROW_SIZE || digits.length % 2 ||
	    digits.data[strspn(digits.data, "0123456789abcdefABCDEF")])
		return false;
	for (i = 0; i < CQE_ROW_SIZE; i++)
		row[i] = strtoul(memcpy(pair, digits.data + digits.length - 2 * (CQE_ROW_SIZE - i),
					2),
				 NULL, 16);
	return true;
}

static bool decode_cqe(json *answer, const char *value)
{
	AUTO_TEXT struct text detail = {};
	uint8_t row[CQE_ROW_SIZE];
	struct error_cqe cqe;
	int status;

	if (!read_last_row(value, row) || !error_cqe_read(row, &cqe))
		return false;
	status = syndrome_status(cqe.syndrome);
	put_error_info(answer, syndrome_info(cqe.syndrome));
	if (status >= 0)
		put_number(answer, "status", status);
	put_number(answer, "lqpn", cqe.qpn);
	put_number(answer, "wqe", cqe.wqe);
	text_add(&detail, "QP %u (0x%x), WQE 0x%x", cqe.qpn, cqe.qpn, cqe.wqe);
	error_cqe_describe(&cqe, &detail);
	text_add(&detail, ", vendor code ");
	describe_vendor_code(&detail, "mlx5", cqe.vendor_syndrome, status);
	put_string(answer, "detail", detail.data);
	return true;
}

static bool decode_terminate(json *answer, const char *value)
{
	int64_t parts[3];

	if (read_numbers(value, parts, 3) != 3)
		return false;
	put_error_info(answer, terminate_info(parts[0], parts[1], parts[2]));
	return true;
}

static bool decode_timeout(json *answer, const char *value)
{
	int64_t numbers[2] = { 0, DEFAULT_RETRIES };
	double wait, budget;

	if (!read_numbers(value, numbers, 2) || numbers[0] < 0 || numbers[0] > 31 ||
	    numbers[1] < 0 || numbers[1] > 7)
		return false;
	wait = ack_timeout_seconds(numbers[0]);
	budget = wait * (double)(numbers[1] + 1);
	if (wait)
		put_format(answer, "title",
			   "timeout %jd: %.4g s for each try, and %.4g s until status 12 with "
			   "retry_cnt %jd",
			   numbers[0], wait, budget, numbers[1]);
	else
		put_string(answer, "title", "timeout 0: wait for ever");
	put_seconds(answer, "wait_seconds", wait);
	put_seconds(answer, "budget_seconds", budget);
	put_seconds(answer, "rnr_timer_seconds", rnr_timer_seconds(numbers[0]));
	put_format(answer, "detail", "as a min_rnr_timer, %jd is %.4g ms", numbers[0],
		   rnr_timer_seconds(numbers[0]) * 1e3);
	put_string(answer, "meaning",
		   "These are nominal: an adapter may wait longer. rxe takes retry_cnt 7 as no "
		   "limit.");
	return true;
}

static void draw_value(FILE *out, json *answer)
{
	draw_error_info(out, answer, "");
}

static const struct kind {
	const char *name;
	bool (*decode)(json *answer, const char *value);
	const char *expected;
} kinds[] = {
	{ "status", decode_status, "a completion status: 0 to 23, or its name or text" },
	{ "event", decode_event, "an asynchronous event: 0 to 20, or its name or text" },
	{ "reject", decode_reject,
	  "a reject reason that we know, or an errno from iWARP, such as -104" },
	{ "syndrome", decode_syndrome, "an mlx5 syndrome with a public meaning, such as 0x15" },
	{ "cqe", decode_cqe, "an mlx5 error CQE: at least its last 16 bytes, in hex" },
	{ "terminate", decode_terminate, "LAYER/TYPE/CODE" },
	{ "timeout", decode_timeout, "a timeout from 0 to 31, and perhaps a retry count up to 7" },
	{},
};

static const char *kind_name(size_t index)
{
	return kinds[index].name;
}

static int run(const struct arguments *arguments)
{
	const struct kind *kind;
	AUTO_TEXT struct text value = {};
	json *answer;
	int i;

	for (kind = kinds; kind->name && !equals(kind->name, arguments->words[0]); kind++)
		;
	if (!kind->name)
		die_of_usage("KIND is status, event, reject, syndrome, cqe, terminate or timeout, "
			     "not '%s'",
			     arguments->words[0]);
	for (i = 1; i < arguments->word_count; i++)
		text_join(&value, " ", "%s", arguments->words[i]);
	answer = json_object_new_object();
	if (kind->decode(answer, text_of(&value))) {
		print_answer(answer, draw_value);
		return 0;
	}
	json_object_put(answer);
	warn("'%s' is not %s", text_of(&value), kind->expected);
	return 1;
}

const struct command decode_command = {
	.name = "decode",
	.operands = "KIND VALUE",
	.summary = "Look up the meaning of one error code",
	.help = "KIND says what VALUE is:\n"
		"  status      a completion status, by its number, name or text\n"
		"  event       an asynchronous event, by its number, name or text\n"
		"  reject      the reason why a connection was rejected, or iWARP's negative "
		"errno\n"
		"  syndrome    an mlx5 syndrome\n"
		"  cqe         an mlx5 error CQE in hex; its last 16 bytes are enough\n"
		"  terminate   the LAYER/TYPE/CODE of an iWARP TERMINATE\n"
		"  timeout     a QP's timeout, which its retry count may follow\n"
		"A number is read as decimal, or as hex if it starts with 0x.\n",
	.examples = "  rdma-qperr decode status 12\n"
		    "  rdma-qperr decode cqe 00000000 00008813 10000123 000100d2\n"
		    "  rdma-qperr decode terminate 1/1/0\n"
		    "  rdma-qperr decode timeout 18 7\n",
	.min_words = 2,
	.max_words = ANY_NUMBER,
	.choice = kind_name,
	.run = run,
};
