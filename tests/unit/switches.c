// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/switches.h"

#include "src/model/compare.h"
#include "tests/test.h"

#define SWITCH(when, how)                                                       \
	{                                                                       \
		.kind = EVENT_SWITCH, .tid = 50, .time = (when), .flags = (how) \
	}
#define OUT(when) SWITCH(when, SWITCH_OUT)
#define PREEMPT(when) SWITCH(when, SWITCH_OUT | SWITCH_PREEMPT)
#define IN(when) SWITCH(when, 0)
#define SAMPLE(when)                                            \
	{                                                       \
		.kind = EVENT_SAMPLE, .tid = 50, .time = (when) \
	}

/* Between its marks at 100 and 200, the thread slept once and was preempted once. */
static void assert_digest(const char *flags, GArray *events, bool right, const char *fact)
{
	g_auto(GStrv) lines = g_strsplit("task 0 50 50,mark 0 100 4 7,mark 0 200 5 8,end", ",", -1);
	g_autoptr(RecordOptions) options = record_options_parse(flags, NULL);
	g_autoptr(Account) account = account_parse(lines, NULL);
	g_autoptr(GArray) want = events_new(), got = events_new();
	g_autoptr(GPtrArray) dump = NULL;
	g_autofree char *text = NULL;

	switches_expect(account, options, want);
	switches_summarize(account, options, events, got);
	dump = stream_dump(got, got);
	g_ptr_array_add(dump, NULL);
	text = g_strjoinv("\n", (char **)dump->pdata);
	assert_contains(text, fact);
	assert_int_equal(streams_agree(want, got), right);
	g_array_unref(events);
}

#define ON "-e call -k monotonic --switch-events"

static void right_records_give_the_expected_facts(void **state)
{
	assert_digest(
		ON, STREAM(OUT(10), IN(20), OUT(110), IN(120), SAMPLE(125), PREEMPT(130), IN(140)),
		true, "1 out, 1 preempted, 2 in");
	assert_digest("-e call", STREAM(SAMPLE(125)), true, "has no switch records");
}

static void wrong_numbers_are_noticed(void **state)
{
	assert_digest(ON, STREAM(OUT(110), IN(120)), false, "1 out, 0 preempted, 1 in");
	assert_digest(ON, STREAM(OUT(110), IN(120), OUT(130), IN(140)), false,
		      "2 out, 0 preempted");
}

static void wrong_pairs_are_noticed(void **state)
{
	assert_digest(ON, STREAM(IN(110)), false, "switched in while running");
	assert_digest(ON, STREAM(OUT(110), PREEMPT(120), IN(130), IN(140)), false,
		      "switched out while not running");
	assert_digest(ON, STREAM(OUT(110), IN(120), PREEMPT(130), IN(140), OUT(210)), false,
		      "never switched back in");
	assert_digest(ON, STREAM(OUT(110), SAMPLE(115), IN(120), PREEMPT(130), IN(140)), false,
		      "a sample while switched out");
}

static void the_wrong_kind_of_record_is_noticed(void **state)
{
	assert_digest(ON, events_new(), false, "has no switch records");
	assert_digest("-e call", STREAM(OUT(110), IN(120)), false, "has per-task switch records");
	assert_digest(ON " -a", STREAM(OUT(110), IN(120), PREEMPT(130), IN(140)), false,
		      "has per-task switch records");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(right_records_give_the_expected_facts),
		cmocka_unit_test(wrong_numbers_are_noticed),
		cmocka_unit_test(wrong_pairs_are_noticed),
		cmocka_unit_test(the_wrong_kind_of_record_is_noticed),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
