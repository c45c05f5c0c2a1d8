// SPDX-License-Identifier: GPL-2.0-only
/* --baseline: only what got worse fails. */
#include "tests/e2e/fixture.h"

#define OTHER_CASE "branch-filter.sim-pt.c"
#define DEFECTIVE_CASE "branch-filter.sim-pt.nesting-scheduled-two-cpus"
#define ETM_CASE "coresight.sim-etm.last-branch"
#define SILENT "run --perf stand-ins/silent "

/* Results of the case @name, and of one that passes. @more goes on from the verdict's member. */
static void write_results(const char *path, const char *name, const char *verdict, const char *more)
{
	g_autofree char *text = g_strdup_printf(
		"{\"format\": 1, \"perf\": {\"path\": \"/perf\", \"version\": \"6.1\"}, \"cases\": ["
		"{\"name\": \"a.live.b\", \"source\": \"live\", \"verdict\": \"pass\"},"
		"{\"name\": \"%s\", \"source\": \"sim-pt\", \"verdict\": \"%s\"%s}]}",
		name, verdict, more);

	scratch_write(path, text);
}

static void each_pair_of_verdicts_is_ranked(void **state)
{
	static const char *const verdicts[] = { "pass", "xpass", "xfail", "skip", "error", "fail" };
	/* A row for each verdict of the baseline: - is worse, + better, and = the same. */
	static const char *const changes[] = { "==----", "==----", "++=---",
					       "+++=--", "+++-=-", "+++-==" };

	for (size_t was = 0; was < G_N_ELEMENTS(verdicts); was++) {
		for (size_t is = 0; is < G_N_ELEMENTS(verdicts); is++) {
			char change = changes[was][is];
			int red = g_str_equal(verdicts[is], "error") ? 99 : 1;

			write_results("before", SIM_CASE, verdicts[was], "");
			write_results("now", SIM_CASE, verdicts[is], "");
			assert_exits(change == '-' ? red : 0,
				     "report now --baseline before --out out");
			assert_case(SIM_CASE, verdicts[is],
				    change == '-' ? "\"worse\"" :
				    change == '+' ? "\"better\"" :
						    "\"same\"");
		}
	}
}

static void an_old_failure_is_green_and_a_new_one_red(void **state)
{
	assert_exits(1, SILENT "--out before " SIM_CASE);
	assert_exits(0, SILENT "--baseline before/results.json " SIM_CASE);
	assert_case(SIM_CASE, "fail", "\"same\"");
	assert_exits(1, SILENT "--baseline before " SIM_CASE " " OTHER_CASE);
	assert_contains(scratch_read("stdout"),
			"FAIL " OTHER_CASE "   not in the baseline, now fail: ");
	assert_contains(scratch_read("stdout"), "1 worse, 0 better, 1 red there too.");
}

static void a_failure_says_since_when_through_a_chain_of_baselines(void **state)
{
	assert_exits(0, "run --label monday " SIM_CASE);
	assert_exits(1, SILENT "--baseline out --label tuesday " SIM_CASE);
	assert_contains(scratch_read("stdout"), "pass in the baseline, now fail: ");
	assert_contains(scratch_read("stdout"), "Against the baseline (monday: perf ");
	assert_exits(0, SILENT "--baseline out --label wednesday " SIM_CASE);
	assert_exits(0, SILENT "--baseline out --label thursday " SIM_CASE);
	assert_contains(scratch_read("stdout"), "STILL " SIM_CASE "   red since tuesday: perf ");
}

static void a_defect_that_comes_back_is_worse(void **state)
{
	write_results("before", DEFECTIVE_CASE, "xpass", "");
	assert_exits(1, "run --baseline before --format tap " DEFECTIVE_CASE);
	assert_contains(scratch_read("stdout"), "not ok 1 " DEFECTIVE_CASE "\n");
	assert_contains(scratch_read("stdout"), "xpass in the baseline, now xfail: known defect");
	assert_contains(scratch_read("out/junit.xml"), "<failure ");
}

static void another_defect_in_the_same_case_is_worse(void **state)
{
	write_results("before", DEFECTIVE_CASE, "xfail",
		      ", \"defects\": [\"pt-stack-lost-on-migration\"]");
	assert_exits(0, "run --baseline before " DEFECTIVE_CASE);
	write_results("before", DEFECTIVE_CASE, "xfail", ", \"defects\": [\"another\"]");
	assert_exits(1, "run --baseline before " DEFECTIVE_CASE);
}

static void a_case_that_ran_and_now_skips_is_worse(void **state)
{
	skip_unless_built("arm64/calltree");
	skip_unless_opencsd();
	g_setenv("MISREPORT", "/libopencsd/d; 1a\\   libopencsd: [ OFF ]", TRUE);
	assert_exits(0, "run --out before " ETM_CASE " " SIM_CASE);
	assert_exits(1, "run --perf stand-ins/misreport --baseline before " ETM_CASE " " SIM_CASE);
	assert_contains(scratch_read("stdout"), "in the baseline, now skip: needs OpenCSD");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		e2e_test(each_pair_of_verdicts_is_ranked),
		e2e_test(an_old_failure_is_green_and_a_new_one_red),
		e2e_test(a_failure_says_since_when_through_a_chain_of_baselines),
		e2e_test(a_defect_that_comes_back_is_worse),
		e2e_test(another_defect_in_the_same_case_is_worse),
		e2e_test(a_case_that_ran_and_now_skips_is_worse),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
