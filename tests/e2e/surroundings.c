// SPDX-License-Identifier: GPL-2.0-only
/* What a run inherits: its environment, descriptors and umask, and the folders that it is given. */
#include <signal.h>

#include "harness/home.h"
#include "tests/e2e/launcher.h"

#define ODD "a é,ü"

static void copy_build(const char *folder)
{
	g_autofree char *built = home_path("../..", NULL);

	g_setenv("BUILT", built, TRUE);
	g_setenv("COPY", folder, TRUE);
	assert_int_equal(
		status_of(
			"sh -ec 'mkdir \"$COPY\"; for part in perfvet dlfilter.so golden vpmu workloads; do "
			"cp -RL \"$BUILT/$part\" \"$COPY\"; done'"),
		0);
}

static void a_moved_build_uses_only_its_own_files(void **state)
{
	g_autofree char *calls = g_build_filename(*state, "calls", NULL);
	g_autofree char *link = home_path("../../golden", NULL),
			*target = g_file_read_link(link, NULL);

	assert_false(g_path_is_absolute(target));
	g_setenv("CALLS", calls, TRUE);
	copy_build("new home");
	scratch_write(
		"new home/golden/cases/moved.yaml",
		"- {name: here, about: It runs., source: sim-pt, workload: calltree, itrace: b, expect: {trace: }}");
	assert_ends(perfvet_start("new home/perfvet",
				  "run --perf stand-ins/spy moved.sim-pt.here " LIVE_CASE, NULL),
		    0);
	assert_case("moved.sim-pt.here", "pass", "");
	assert_contains(scratch_read("calls"), "/new home/dlfilter.so");
	assert_int_equal(status_of("rm -r 'new home/workloads'"), 0);
	assert_ends(perfvet_start("new home/perfvet", "run " SIM_CASE, NULL), 99);
	assert_contains(scratch_read("stderr"), "/new home/workloads");
}

static void paths_may_have_blanks_and_accents(void **state)
{
	skip_unless_recording();
	copy_build(ODD);
	assert_int_equal(status_of("cp stand-ins/spy '" ODD "/pérf'"), 0);
	assert_ends(perfvet_start("/usr/bin/env",
				  "-C '" ODD "' TMPDIR=. CALLS=/dev/null ./perfvet " RUN_EACH_SOURCE
				  " " ATTACHED_CASE " --perf ./pérf --out ö",
				  NULL),
		    0);
	assert_int_equal(rename(ODD "/ö", "out"), 0);
	assert_all_pass();
	assert_case(ATTACHED_CASE, "skip", "a folder whose path is ASCII");

	assert_int_equal(rename(ODD, "a:b"), 0);
	assert_ends(perfvet_start("a:b/perfvet", RUN_EACH_SOURCE, NULL), 0);
	assert_case(LIVE_CASE, "pass", "");
	assert_case(MOCK_CASE, "skip", "whose path has no ':'");
	assert_case(TAPE_CASE, "skip", "whose path has no ':'");
}

static void home_may_be_missing_or_unwritable(void **state)
{
	assert_all_pass_under("env -u HOME");
	assert_all_pass_under("env HOME=/proc/none");
}

static void the_users_settings_do_not_reach_perf(void **state)
{
	scratch_write("home/.perfconfig", "[record]\nbuild-id = none\ncall-graph = dwarf\n"
					  "[intel-pt]\nmispred-all = on\n[itrace\n");
	assert_all_pass_under(
		"env HOME=\"$PWD/home\" PERF_CONFIG=\"$PWD/home/.perfconfig\" PERF_CPUID=none "
		"PERF_BUILDID_DIR=\"$PWD/home/cache\" PERF_TEST_ATTR=\"$PWD/home\" PERF_PAGER=false "
		"COLUMNS=10 LINES=1 LC_ALL=de_DE.UTF-8 LANGUAGE=de");
	assert_int_equal(remove("home/.perfconfig"), 0);
	assert_int_equal(rmdir("home"), 0);
}

static void no_umask_locks_us_out_of_our_own_files(void **state)
{
	struct stat status;

	assert_all_pass_under(as_ordinary_user(AFTER("umask 777")));
	assert_int_equal(stat("out/results.json", &status), 0);
	assert_int_equal(status.st_mode & 0777, 0600);
}

static void the_standard_descriptors_may_be_closed(void **state)
{
	assert_all_pass_under(AFTER("exec <&- >&- 2>&-"));
}

static void lose_the_reader(void *data)
{
	int ends[2];

	if (pipe(ends) || dup2(ends[1], STDOUT_FILENO) < 0 || close(ends[0]))
		abort();
}

static void a_reader_that_has_left_does_not_cost_the_results(void **state)
{
	assert_ends(perfvet_start(NULL, "run " SIM_CASE, lose_the_reader), 0);
	assert_case(SIM_CASE, "pass", "");
}

static void ignore_and_block_signals(void *data)
{
	sigset_t all;

	for (int number = 1; number < NSIG; number++)
		signal(number, SIG_IGN);
	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
}

static void ignored_and_blocked_signals_change_nothing(void **state)
{
	skip_unless_recording();
	assert_ends(perfvet_start(NULL, RUN_EACH_SOURCE, ignore_and_block_signals), 0);
	assert_all_pass();
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		e2e_test(a_moved_build_uses_only_its_own_files),
		e2e_test(paths_may_have_blanks_and_accents),
		e2e_test(home_may_be_missing_or_unwritable),
		e2e_test(the_users_settings_do_not_reach_perf),
		e2e_test(no_umask_locks_us_out_of_our_own_files),
		e2e_test(the_standard_descriptors_may_be_closed),
		e2e_test(a_reader_that_has_left_does_not_cost_the_results),
		e2e_test(ignored_and_blocked_signals_change_nothing),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
