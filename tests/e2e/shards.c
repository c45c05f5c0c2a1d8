// SPDX-License-Identifier: GPL-2.0-only
/* --shard, and what `perfvet report` makes of shards and of several runs. */
#include <sys/wait.h>
#include <unistd.h>

#include "tests/e2e/fixture.h"

/* Some pass, some fail, and some skip. */
#define MIXED "--perf stand-ins/misprint 'branch-filter.*.[cr]' 'cbr.sim-pt.skip-*'"
#define FEW "'cbr.sim-pt.skip-1*' 'branch-filter.sim-pt.[cr]'"
#define OWN_CASE(itrace)                                                                               \
	"- {name: a, about: b, source: sim-pt, workload: calltree, expect: {trace: }, itrace: " itrace \
	"}"

static void run_shard(int index, int count, const char *arguments)
{
	g_autofree char *command =
		g_strdup_printf("run --shard %d/%d --out %d %s", index, count, index, arguments);

	assert_int_not_equal(waitpid(perfvet_start(NULL, command, NULL), NULL, 0), -1);
}

/* The verdict of each case in out/results.json, by its name. */
static json_t *load_verdicts(void)
{
	g_autoptr(json_t) results = results_load();
	json_t *verdicts = json_object(), *entry;
	size_t i;

	json_array_foreach(json_object_get(results, "cases"), i, entry)
		json_object_set(verdicts, json_string_value(json_object_get(entry, "name")),
				json_object_get(entry, "verdict"));
	assert_int_equal(json_object_size(verdicts), i);
	return verdicts;
}

static void four_shards_merge_to_the_verdicts_of_the_whole(void **state)
{
	g_autoptr(json_t) whole = NULL, merged = NULL;

	g_setenv("MISPRINT", "s/outer/other/", TRUE);
	assert_exits(1, "run " MIXED);
	assert_case("branch-filter.sim-pt.c", "fail", "");
	assert_case("cbr.sim-pt.skip-1", "pass", "");
	whole = load_verdicts();
	for (int index = 1; index <= 4; index++) {
		g_autofree char *path = g_strdup_printf("%d/results.json", index);

		run_shard(index, 4, MIXED);
		assert_contains(scratch_read(path), "\"verdict\"");
	}
	assert_int_equal(unlink("out/results.json"), 0);
	assert_exits(1, "report 3 1 4/results.json 2 --out out");
	merged = load_verdicts();
	assert_true(json_equal(whole, merged));
	assert_case("branch-filter.sim-pt.c", "fail", "\"scene\"");
}

static void a_missing_shard_is_never_green(void **state)
{
	run_shard(1, 3, FEW);
	run_shard(3, 3, FEW);
	assert_exits(99, "report 1 3 --out out");
	assert_contains(scratch_read("stdout"), "Incomplete: missing shards: 2/3.");
	assert_contains(scratch_read("out/junit.xml"), "<error message=\"the run stopped early: ");
	assert_exits(99, "report out --out again --format tap");
	assert_contains(scratch_read("stdout"), " perfvet.run.complete\n# missing shards: 2/3\n");
	run_shard(2, 3, FEW);
	assert_exits(0, "report 1 2 3 --out out --require sim");
	assert_exits(1, "report 1 2 3 --out out --require live");
}

static void a_doubled_shard_is_refused(void **state)
{
	run_shard(1, 2, FEW);
	run_shard(2, 2, FEW);
	assert_exits(99, "report 1 2 ./1 --out out");
	assert_contains(scratch_read("stderr"), "./1: shard 1/2 is doubled: it is also in 1.");
}

static void a_shard_of_another_run_is_refused(void **state)
{
	g_setenv("MISREPORT", "1s/$/.1/", TRUE);
	run_shard(1, 2, FEW);
	run_shard(2, 2, FEW " " SIM_CASE);
	assert_exits(99, "report 1 2 --out out");
	assert_contains(scratch_read("stderr"),
			"1 and 2 are shards of different runs: they differ in the selection");
	run_shard(2, 3, FEW);
	assert_exits(99, "report 1 2 --out out");
	assert_contains(scratch_read("stderr"), "the number of shards");
	run_shard(2, 2, FEW " --perf stand-ins/misreport");
	assert_exits(99, "report 1 2 --out out");
	assert_contains(scratch_read("stderr"), "perf's version");
}

static void a_shard_with_no_case_still_completes_the_run(void **state)
{
	assert_exits(0, "run --shard 1/2 --out 1 " SIM_CASE);
	assert_exits(4, "run --shard 2/2 --out 2 " SIM_CASE);
	assert_exits(0, "report 1 2 --out out");
}

static void several_runs_are_columns(void **state)
{
	assert_exits(0, "run --label stock --out 1 " SIM_CASE);
	assert_exits(1, "run --label patched --out 2 --perf stand-ins/silent " SIM_CASE);
	assert_exits(1, "report 1 2 --out out");
	assert_contains(scratch_read("out/report.html"),
			"<b>Topic</b><b>1 · stock</b><b>2 · patched</b></header>");
	assert_contains(scratch_read("out/report.html"), " href=\"#2-" SIM_CASE "\">fail</a>");
	assert_false(scratch_has("out/results.json"));
	assert_exits(99, "report 1 2 --out out --format tap");
	assert_contains(scratch_read("stderr"), "these are 2 runs");
}

static void shards_must_agree_in_all_that_verdicts_depend_on(void **state)
{
	static const char *const rows[][2] = {
		{ "--perf stand-ins/forget", "the perf program" },
		{ "--perf-version 6.12", "--perf-version" },
		{ "--known known", "--known" },
		{ "--wrap env", "--wrap" },
		{ "--repeat 2", "--repeat" },
		{ "--baseline 1", "--baseline" },
	};

	scratch_write("known", SIM_CASE);
	run_shard(1, 2, FEW);
	table_for_each(row, rows) {
		g_autofree char *arguments = g_strconcat(FEW " ", (*row)[0], NULL),
				*message = g_strconcat("they differ in ", (*row)[1], NULL);

		run_shard(2, 2, arguments);
		assert_exits(99, "report 1 2 --out out");
		assert_contains(scratch_read("stderr"), message);
	}
	run_shard(2, 2, FEW);
	assert_int_equal(status_of("sed -i '/\"perfvet\"/s/: \"/: \"1/' 2/results.json"), 0);
	assert_exits(99, "report 1 2 --out out");
	assert_contains(scratch_read("stderr"), "they differ in perfvet's version");
}

static void cases_and_perf_count_by_content_not_by_place(void **state)
{
	scratch_write("a/cases/own.yaml", OWN_CASE("c"));
	scratch_write("b/cases/own.yaml", OWN_CASE("c"));
	assert_int_equal(status_of("cp stand-ins/forget b/perf"), 0);
	run_shard(1, 2, "--cases a --perf stand-ins/forget 'own.*'");
	run_shard(2, 2, "--cases b --perf b/perf 'own.*'");
	assert_exits(0, "report 1 2 --out out");
	scratch_write("b/cases/own.yaml", OWN_CASE("r"));
	run_shard(2, 2, "--cases b --perf b/perf 'own.*'");
	assert_exits(99, "report 1 2 --out out");
	assert_contains(scratch_read("stderr"), "they differ in the settings of their cases");
}

static void a_report_replaces_no_shard_of_its_own(void **state)
{
	run_shard(1, 2, FEW);
	run_shard(2, 2, FEW);
	assert_exits(99, "report 1 --out 1");
	assert_exits(99, "report 1/results.json 2 --out ./1");
	assert_contains(scratch_read("stderr"), "the report would replace this shard");
	assert_exits(0, "report 1 2 --out out");
	assert_exits(99, "report out --out out --bogus");
	assert_exits(0, "report out --out out");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		e2e_test(four_shards_merge_to_the_verdicts_of_the_whole),
		e2e_test(a_missing_shard_is_never_green),
		e2e_test(a_doubled_shard_is_refused),
		e2e_test(a_shard_of_another_run_is_refused),
		e2e_test(a_shard_with_no_case_still_completes_the_run),
		e2e_test(several_runs_are_columns),
		e2e_test(shards_must_agree_in_all_that_verdicts_depend_on),
		e2e_test(cases_and_perf_count_by_content_not_by_place),
		e2e_test(a_report_replaces_no_shard_of_its_own),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
