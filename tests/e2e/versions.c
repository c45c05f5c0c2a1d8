// SPDX-License-Identifier: GPL-2.0-only
/* What an old or a plainly built perf cannot do is skipped; what a broken one cannot do fails. */
#include "tests/e2e/fixture.h"

#define RUN "run " SIM_CASE " --perf stand-ins/elder"

static void an_old_perf_skips_what_it_lacks(void **state)
{
	g_setenv("ELDER", "5.10.9", TRUE);
	assert_exits(4, RUN);
	assert_case(SIM_CASE, "skip", "needs script --dlfilter (perf is too old): use perf 6.1");
	assert_exits(0, "doctor --perf stand-ins/elder");
	assert_contains(scratch_read("stdout"), "needs script --dlfilter");
	assert_exits(0, "synth calltree --trace pt --out made");
	assert_exits(4, "check made/perf.data --symfs made --perf stand-ins/elder");
	assert_contains(scratch_read("stdout"), "SKIP trace   needs script --dlfilter");
}

static void a_later_perf_that_lacks_the_same_fails(void **state)
{
	g_setenv("ELDER", "6.12", TRUE);
	assert_exits(1, RUN);
	assert_case(SIM_CASE, "fail", "exit 129");
}

static void a_perf_without_auxtrace_skips_traces(void **state)
{
	g_setenv("ELDER", "6.12", TRUE);
	g_setenv("WITHOUT", "auxtrace", TRUE);
	assert_exits(4, RUN);
	g_unsetenv("WITHOUT");
	assert_case(SIM_CASE, "skip", "NO_AUXTRACE");
}

/* Any static program will do, since it is never asked to decode. */
static void a_static_perf_skips_what_needs_a_dlfilter(void **state)
{
	assert_int_equal(status_of("sh -c 'cp \"${PERFVET%/*}/workloads/x86_64/calltree\" static'"),
			 0);
	assert_exits(4, "run " SIM_CASE " --perf ./static");
	assert_case(SIM_CASE, "skip", "(this one is static): link it dynamically");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		e2e_test(an_old_perf_skips_what_it_lacks),
		e2e_test(a_later_perf_that_lacks_the_same_fails),
		e2e_test(a_perf_without_auxtrace_skips_traces),
		e2e_test(a_static_perf_skips_what_needs_a_dlfilter),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
