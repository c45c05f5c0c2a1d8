// SPDX-License-Identifier: GPL-2.0-only
/* --repeat tells flaky from broken, and the worst run counts. */
#include <unistd.h>

#include "tests/e2e/fixture.h"

static void count_calls(const char *folder)
{
	g_autofree char *calls = g_build_filename(folder, "calls", NULL);

	g_setenv("CALLS", calls, TRUE);
	unlink(calls);
}

static void one_red_run_is_flaky_wherever_it_falls(void **state)
{
	static const char *const calls[] = { "1", "2", "3" };

	table_for_each(call, calls) {
		count_calls(*state);
		g_setenv("FLAKE", *call, TRUE);
		assert_exits(1, "run --repeat 3 --perf stand-ins/flake " SIM_CASE);
		assert_case(SIM_CASE, "fail", "flaky, red in 1 of 3 runs: ");
		assert_case(SIM_CASE, "fail", "--repeat 3");
		assert_string_equal(scratch_read("out/" SIM_CASE "/stdout.txt"), "");
	}
}

static void all_runs_red_is_broken(void **state)
{
	assert_exits(1, "run --repeat 3 --perf stand-ins/silent " SIM_CASE);
	assert_case(SIM_CASE, "fail", "broken, red in 3 of 3 runs: ");
}

static void each_run_records_anew(void **state)
{
	g_auto(GStrv) parts = NULL;

	skip_unless_live();
	count_calls(*state);
	assert_exits(0, "run --repeat 3 --perf stand-ins/spy " LIVE_CASE);
	assert_case(LIVE_CASE, "pass", "\"runs\": 3");
	parts = g_strsplit(scratch_read("calls"), "\nrecord ", -1);
	assert_int_equal(g_strv_length(parts), 1 + 3);
}

static void a_hang_is_not_waited_for_again(void **state)
{
	assert_exits(1, "run --repeat 1000 --perf stand-ins/hang --timeout 0.5 " SIM_CASE);
	assert_case(SIM_CASE, "fail", "red in 1 of 1 runs");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		e2e_test(one_red_run_is_flaky_wherever_it_falls),
		e2e_test(all_runs_red_is_broken),
		e2e_test(each_run_records_anew),
		e2e_test(a_hang_is_not_waited_for_again),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
