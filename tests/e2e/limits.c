// SPDX-License-Identifier: GPL-2.0-only
/* perfvet with few descriptors, few processes or little memory to lock. */
#include "harness/needs/kernel.h"
#include "src/base/folder.h"
#include "tests/e2e/launcher.h"

#define MANY_JOBS "run --jobs 32 'sample-count.live.*-file' 'branch-filter.sim-pt.c*'"

#define FOR_SCRIPT "[ $1 = script ] || exec perf \"$@\"; "
#define OUT_OF_PROCESSES FOR_SCRIPT "echo Resource temporarily unavailable >&2; "

static void assert_clear_error(GPid pid, const char *remedy)
{
	assert_ends(pid, 99);
	assert_contains(scratch_read("stderr"), remedy);
	assert_string_equal(scratch_read("stdout"), "");
}

static void soft_limits_are_raised(void **state)
{
	assert_all_pass_under("prlimit --nofile=12: --fsize=4096: --nproc=1:");
}

static void few_descriptors_give_fewer_jobs(void **state)
{
	g_autofree char *launcher =
		g_strdup_printf("prlimit --nofile=%ld", 56 + 4 * sysconf(_SC_NPROCESSORS_ONLN));

	assert_ends(launch(launcher, MANY_JOBS), 0);
	assert_clear_error(launch("prlimit --nofile=16", MANY_JOBS), "raise `ulimit -n`");
}

static void few_processes_give_fewer_jobs(void **state)
{
	assert_clear_error(launch(as_ordinary_user("prlimit --nproc=1"), MANY_JOBS),
			   "raise `ulimit -u`");
	skip_unless_root();
	assert_ends(launch(as_ordinary_user("prlimit --nproc=16"), MANY_JOBS), 0);
}

static void a_small_limit_on_file_sizes_is_refused(void **state)
{
	assert_clear_error(launch("prlimit --fsize=4096", MANY_JOBS), "raise `ulimit -f`");
}

/* These rings take up half of what a user may lock, and more. */
static void with_no_memory_to_lock_recordings_take_turns(void **state)
{
	skip_unless_live();
	skip_unless_root();
	scratch_write(
		"own/cases/large.yaml",
		"- {name: rings, about: It runs., source: live, workload: rounds, record: -e call -m 64,"
		" matrix: {usual: {a: -N -k monotonic, b: -NB -k monotonic, c: -BN -k monotonic}}, expect: {samples: }}");
	assert_ends(launch(as_ordinary_user("prlimit --memlock=0"),
			   "run --cases own 'large.*' --jobs 3"),
		    0);
}

static void root_without_memory_to_lock_skips_whole_cpus(void **state)
{
	skip_unless_live();
	skip_unless_root();
	assert_ends(launch("prlimit --memlock=0 setpriv --bounding-set -ipc_lock",
			   "run sample-count.live.all-cpus " SIM_CASE),
		    0);
	if (*scratch_read("/proc/sys/kernel/perf_event_paranoid") != '-')
		assert_case("sample-count.live.all-cpus", "skip", "IPC_LOCK");
}

static void a_perf_that_is_kept_short_is_not_blamed(void **state)
{
	skip_unless_root();
	write_wrapper(OUT_OF_PROCESSES "exit 1");
	assert_ends(launch(as_ordinary_user("prlimit --nproc=16"), "run --perf ./perf " SIM_CASE),
		    99);
	assert_case(SIM_CASE, "error", "perf ran out of processes: raise `ulimit -u`");
}

static void a_perf_that_only_says_so_fails(void **state)
{
	static const char *const scripts[] = {
		OUT_OF_PROCESSES "exit 1",
		FOR_SCRIPT "echo No space left on device >&2; kill -SEGV $$",
		FOR_SCRIPT "echo Too many open files >&2; exit 1",
		FOR_SCRIPT "echo 'returned with 28 (No space left on device)' >&2; exit 1",
	};

	table_for_each(script, scripts) {
		write_wrapper(*script);
		assert_exits(1, "run --perf ./perf " SIM_CASE);
	}
}

static void a_run_that_waits_for_its_turn_can_be_ended(void **state)
{
	held_lock lock = folder_lock("/sys/bus/event_source/devices/breakpoint", -1);

	skip_unless_live();
	if (!may_record_all_cpus())
		skip();
	assert_ends(launch("timeout --foreground 1", "run sample-count.live.all-cpus"), 124);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		e2e_test(soft_limits_are_raised),
		e2e_test(few_descriptors_give_fewer_jobs),
		e2e_test(few_processes_give_fewer_jobs),
		e2e_test(a_small_limit_on_file_sizes_is_refused),
		e2e_test(with_no_memory_to_lock_recordings_take_turns),
		e2e_test(root_without_memory_to_lock_skips_whole_cpus),
		e2e_test(a_perf_that_is_kept_short_is_not_blamed),
		e2e_test(a_perf_that_only_says_so_fails),
		e2e_test(a_run_that_waits_for_its_turn_can_be_ended),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
