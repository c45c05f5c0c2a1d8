// SPDX-License-Identifier: GPL-2.0-only
/* What a run leaves in --out, and what it leaves alone. */
#include <stdio.h>
#include <unistd.h>

#include "tests/e2e/fixture.h"

#define KEPT "out/" SIM_CASE
#define FAILING "run --perf stand-ins/silent " SIM_CASE

static void a_failure_keeps_its_files_until_it_passes(void **state)
{
	g_setenv("MISPRINT", "3s/outer/other/", TRUE);
	assert_exits(1, "run --perf stand-ins/misprint " SIM_CASE);
	assert_contains(scratch_read(KEPT "/expected.txt"), "-> outer");
	assert_contains(scratch_read(KEPT "/got.txt"), "-> other");
	assert_int_equal(status_of("sh -c '" KEPT "/commands.sh | cmp - " KEPT "/stdout.txt'"), 0);
	assert_exits(0, "run " SIM_CASE);
	assert_false(scratch_has(KEPT));
	assert_int_equal(rmdir("tmp"), 0);
}

static void files_added_to_a_kept_folder_stay(void **state)
{
	assert_exits(1, FAILING);
	scratch_write("out/notes", "mine");
	scratch_write(KEPT "/notes", "mine");
	assert_exits(0, "run " SIM_CASE);
	assert_false(scratch_has(KEPT "/perf.data"));
	assert_string_equal(scratch_read("out/notes"), "mine");
	assert_string_equal(scratch_read(KEPT "/notes"), "mine");
}

static void a_users_folder_with_a_cases_name_stays(void **state)
{
	scratch_write(KEPT "/perf.data", "mine");
	assert_exits(1, FAILING);
	assert_case(SIM_CASE, "fail", KEPT "~2");
	assert_exits(0, "run " SIM_CASE);
	assert_false(scratch_has(KEPT "~2"));
	assert_string_equal(scratch_read(KEPT "/perf.data"), "mine");
}

static void a_link_to_kept_files_is_not_followed(void **state)
{
	assert_exits(1, FAILING);
	assert_int_equal(rename(KEPT, "saved"), 0);
	assert_int_equal(symlink("../saved", KEPT), 0);
	assert_exits(0, "run " SIM_CASE);
	assert_true(scratch_has(KEPT "/perf.data"));
}

static void a_users_results_json_stays(void **state)
{
	scratch_write("out/results.json", "{\"score\": 3}");
	assert_exits(99, "run " SIM_CASE);
	assert_contains(scratch_read("stderr"), "out/results.json: perfvet did not write this");
	assert_string_equal(scratch_read("out/results.json"), "{\"score\": 3}");
}

static void a_users_report_stays(void **state)
{
	scratch_write("out/report.html", "mine");
	assert_exits(1, FAILING);
	assert_exits(0, "run " SIM_CASE);
	assert_contains(scratch_read("stderr"), "out/report.html: perfvet did not write this");
	assert_string_equal(scratch_read("out/report.html"), "mine");
	assert_lacks(scratch_read("out/junit.xml"), "<failure");
}

/* Not even root can make a folder inside a file. */
static void an_unwritable_folder_is_refused_before_any_case(void **state)
{
	scratch_write("file", "");
	assert_exits(99, "run --out file/out " SIM_CASE);
	assert_contains(scratch_read("stderr"),
			"file/out: cannot write results there: Not a directory");
	assert_string_equal(scratch_read("stdout"), "");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		e2e_test(a_failure_keeps_its_files_until_it_passes),
		e2e_test(files_added_to_a_kept_folder_stay),
		e2e_test(a_users_folder_with_a_cases_name_stays),
		e2e_test(a_link_to_kept_files_is_not_followed),
		e2e_test(a_users_results_json_stays),
		e2e_test(a_users_report_stays),
		e2e_test(an_unwritable_folder_is_refused_before_any_case),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
