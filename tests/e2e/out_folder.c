// SPDX-License-Identifier: GPL-2.0-only
/* What a run leaves in --out, and what it leaves alone. */
#include <stdio.h>
#include <unistd.h>

#include "tests/e2e/launcher.h"

#define KEPT "out/" SIM_CASE
#define FAILING "run --perf stand-ins/silent " SIM_CASE

static void a_failure_keeps_its_files_until_it_passes(void **state)
{
	g_setenv("MISPRINT", "s/outer/other/", TRUE);
	assert_exits(1, "run --perf stand-ins/misprint " SIM_CASE);
	assert_contains(scratch_read(KEPT "/expected.txt"), " outer+0x0");
	assert_contains(scratch_read(KEPT "/got.txt"), " other+0x0");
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

static void a_failed_recording_keeps_what_perf_said(void **state)
{
	skip_unless_live();
	write_wrapper("[ $1 = record ] || exec perf \"$@\"; seq 1000 >&2; exit 3");
	assert_exits(1, "run --perf ./perf " LIVE_CASE);
	assert_contains(scratch_read("out/" LIVE_CASE "/stderr.txt"), "1\n2\n3\n");
	assert_exits(0, "run " LIVE_CASE);
	assert_false(scratch_has("out/" LIVE_CASE));
}

static void two_runs_may_share_the_folder(void **state)
{
	GPid one = perfvet_start(NULL, FAILING " --repeat 5 --label run-one", NULL),
	     other = perfvet_start(NULL, FAILING " --repeat 5 --label run-two", NULL);

	assert_ends(one, 1);
	assert_ends(other, 1);
	assert_case(SIM_CASE, "fail", KEPT);
	assert_contains(scratch_read("out/report.html"),
			strstr(scratch_read("out/results.json"), "run-one") ? "run-one" :
									      "run-two");
	assert_exits(0, "run " SIM_CASE);
	assert_false(scratch_has(KEPT) || scratch_has(KEPT "~2"));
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

static void a_kept_file_that_the_user_has_changed_stays(void **state)
{
	assert_exits(1, FAILING);
	scratch_write(KEPT "/commands.sh", "mine");
	assert_exits(1, FAILING);
	assert_exits(0, "run " SIM_CASE);
	assert_false(scratch_has(KEPT "/perf.data") || scratch_has(KEPT "~2"));
	assert_string_equal(scratch_read(KEPT "/commands.sh"), "mine");
}

static void stale_reports_cannot_pass_for_those_of_a_refused_command(void **state)
{
	static const char *const commands[] = { "run --perf ./nope",
						"run --bogus --out=out",
						"run --jobs 0",
						"run --cases none",
						"run 'absent.*'",
						"report none --out out",
						"report none --bogus --out out" };

	table_for_each(command, commands) {
		assert_exits(0, "run --label earlier " SIM_CASE);
		assert_false(scratch_has("out/results.json.stale") ||
			     scratch_has("out/junit.xml.stale"));
		for (int i = 0; i < 2; i++)
			assert_exits(strstr(*command, "absent") ? 4 : 99, *command);
		assert_false(scratch_has("out/junit.xml") || scratch_has("out/report.html"));
		assert_contains(scratch_read("out/results.json.stale"), "earlier");
		assert_exits(99, "report out --out other");
		assert_contains(scratch_read("stderr"), "the last run there has left no results");
	}
}

static void nor_for_those_of_several_runs(void **state)
{
	assert_exits(0, "run " SIM_CASE);
	assert_exits(0, "run --out good " SIM_CASE);
	assert_exits(1, FAILING " --out bad");
	assert_exits(1, "report good bad --out out");
	assert_false(scratch_has("out/results.json") || scratch_has("out/junit.xml"));
	assert_true(scratch_has("out/results.json.stale"));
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
		e2e_test(a_failed_recording_keeps_what_perf_said),
		e2e_test(two_runs_may_share_the_folder),
		e2e_test(an_unwritable_folder_is_refused_before_any_case),
		e2e_test(a_kept_file_that_the_user_has_changed_stays),
		e2e_test(stale_reports_cannot_pass_for_those_of_a_refused_command),
		e2e_test(nor_for_those_of_several_runs),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
