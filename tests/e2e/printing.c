// SPDX-License-Identifier: GPL-2.0-only
/* Colour, and perf's own words in each format. */
#include "tests/e2e/fixture.h"

#define GARBLED "run --perf stand-ins/garble " SIM_CASE

static const char *read_plain(const char *path)
{
	const char *text = scratch_read(path);

	assert_true(g_utf8_validate(text, -1, NULL));
	assert_false(g_regex_match_simple("[^\\P{Cc}\\n\\t]|\\x{ffff}", text, 0, 0));
	assert_contains(text, "x1b[31m");
	return text;
}

static void perfs_words_stay_text_in_what_is_printed(void **state)
{
	assert_exits(1, GARBLED);
	assert_contains(read_plain("stdout"), "<img src=x>");
	assert_exits(1, GARBLED " --format tap");
	assert_lacks(read_plain("stdout"), "\nok 2");
	assert_lacks(read_plain("stdout"), "\nBail out!");
	assert_exits(1, GARBLED " --format lava");
	assert_contains(read_plain("stdout"), "< LAVA_SIGNAL_TESTCASE TEST_CASE_ID=forged");
	assert_contains(read_plain("stdout"),
			"\n<LAVA_SIGNAL_TESTCASE TEST_CASE_ID=" SIM_CASE " RESULT=fail>\n");
}

static void perfs_words_stay_text_in_the_files(void **state)
{
	static const char *const pages[] = { "out/junit.xml", "out/report.html" };

	assert_exits(1, GARBLED " --label '<i>'");
	assert_contains(read_plain("out/results.json"), "<img src=x>");
	table_for_each(page, pages) {
		assert_contains(read_plain(*page), "&lt;img src=x&gt;");
		assert_lacks(read_plain(*page), "<img");
		assert_lacks(read_plain(*page), "<i>");
	}
}

/* What a failing run shows on a terminal. */
static const char *run_on_terminal(const char *no_color)
{
	g_setenv("TERM", "xterm", TRUE);
	g_setenv("NO_COLOR", no_color, TRUE);
	assert_int_equal(status_of("script -qec '\"$PERFVET\" run --perf stand-ins/silent " SIM_CASE
				   "' screen"),
			 1);
	return scratch_read("screen");
}

static void only_a_terminal_gets_colour_and_not_under_no_color(void **state)
{
	assert_contains(run_on_terminal(""), "\033[1;31mFAIL\033[m " SIM_CASE);
	assert_exits(1, "run --perf stand-ins/silent " SIM_CASE);
	assert_lacks(scratch_read("stdout"), "\033");
	assert_contains(run_on_terminal("1"), "\nFAIL " SIM_CASE);
	assert_false(g_regex_match_simple("\033\\[[0-9;]*m", scratch_read("screen"), 0, 0));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		e2e_test(perfs_words_stay_text_in_what_is_printed),
		e2e_test(perfs_words_stay_text_in_the_files),
		e2e_test(only_a_terminal_gets_colour_and_not_under_no_color),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
