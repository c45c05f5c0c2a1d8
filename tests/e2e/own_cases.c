// SPDX-License-Identifier: GPL-2.0-only
/* Cases without C: further arguments, a golden text, a stored file, and expected failures. */
#include "tests/e2e/fixture.h"

#define RUN "run --cases my 'mine.*'"
#define NAME "mine.sim-pt.it"
#define HEAD "- name: it\n  about: It holds.\n"
#define PROGRAM HEAD "  source: sim-pt\n  program: call1 ; nop\n"
#define CALLS PROGRAM "  script-args: --itrace=cr -F flags,ip,sym\n  expect:\n    text: it.txt\n"
#define FIRST_LINES "tr strt* 0 [unknown]\ncall * _start\n"
#define ALL_LINES FIRST_LINES "call * main\nreturn * f1\nreturn * main\ntr end * _start\n"

static void write_case(const char *entry, const char *golden)
{
	scratch_write("my/cases/mine.yaml", entry);
	scratch_write("my/expected/it.txt", golden);
}

static void perf_must_print_the_golden_lines(void **state)
{
	static const struct {
		const char *golden;
		int status;
	} rows[] = {
		{ ALL_LINES, 0 },
		{ "\xef\xbb\xbf  tr   strt* 0 [unknown]\r\n\r\ncall * _start\r\n...\r\n\r\n", 0 },
		{ FIRST_LINES, 1 },
		{ ALL_LINES "call * more\n", 1 },
		{ FIRST_LINES "call * mai\n...\n", 1 },
		{ FIRST_LINES "call * m.in\n...\n", 1 },
		{ "\n...\n", 99 },
		{ "...\n" FIRST_LINES, 99 },
	};

	table_for_each(row, rows) {
		write_case(CALLS, row->golden);
		assert_exits(row->status, RUN);
		if (row->status == 1)
			assert_int_equal(status_of("sh -c 'sh out/" NAME "/reproduce.sh >said'"),
					 1);
	}
	assert_contains(scratch_read("stderr"), "it.txt:1: '...' must be the last line");
}

static void the_folder_of_a_text_passes_on_a_right_perf(void **state)
{
	write_case(CALLS, ALL_LINES);
	g_setenv("MISPRINT", "s/f1/f2/", TRUE);
	assert_exits(1, RUN " --perf stand-ins/misprint");
	assert_case(NAME, "fail", "perf's text differs from the golden file");
	assert_int_equal(status_of("sh -c 'sh out/" NAME "/reproduce.sh >said'"), 0);
	assert_exits(1, RUN " --perf stand-ins/misprint --update");
	assert_string_equal(scratch_read("my/expected/it.txt"), ALL_LINES);
}

static void a_report_can_follow_perf_inject(void **state)
{
	write_case(
		PROGRAM
		"  inject-args: --itrace=i1i --strip\n  report-args: -n --sort symbol\n  expect:\n    text: it.txt\n",
		"50.00% 8 [.] _start*\n...\n");
	assert_exits(0, RUN);
	scratch_write("my/expected/it.txt", "50.00% 9 [.] _start*\n...\n");
	assert_exits(1, RUN);
}

static void arguments_reach_perf_under_the_rules_too(void **state)
{
	write_case(PROGRAM "  itrace: b\n  script-args: --no-demangle\n  expect:\n    trace:\n",
		   "");
	assert_exits(0, RUN);
	write_case(PROGRAM "  itrace: b\n  script-args: --symbols main\n  expect:\n    trace:\n",
		   "");
	assert_exits(1, RUN);
	write_case(PROGRAM "  itrace: b\n  script-args: it's\n  expect:\n    trace:\n", "");
	assert_exits(99, RUN);
	assert_contains(scratch_read("stderr"), "mine.yaml:6");
	write_case(PROGRAM "  itrace: b\n  report-args: --bogus\n  expect:\n    trace:\n", "");
	assert_exits(99, RUN);
	assert_case(NAME, "error", "no check of this case passes its report-args to perf");
}

#define STORED "mine.stored.it"

static void a_stored_file_is_judged_by_the_reference(void **state)
{
	write_case(
		HEAD
		"  source: stored\n  data: run/perf.data\n  symfs: run\n  expect:\n    decoding:\n",
		"");
	assert_exits(99, RUN);
	assert_contains(scratch_read("stderr"), "my/run/perf.data: No such file");
	assert_exits(0, "synth calltree --trace pt --out my/run --scale 3");
	assert_exits(0, RUN);
	assert_case(STORED, "pass", "");
	assert_exits(1, RUN " --perf stand-ins/silent");
	assert_case(STORED, "fail", "perf differs from libipt");
	assert_int_equal(status_of("sh -c '\"$PERFVET\" check out/" STORED
				   "/perf.data --symfs out/" STORED "/symfs >said'"),
			 0);
}

static void a_folder_can_expect_a_failure_of_some_perfs(void **state)
{
	write_case(CALLS, FIRST_LINES);
	scratch_write("my/expected/failures", "perf 0.1*\n" NAME "\n");
	assert_exits(1, RUN);
	scratch_write("my/expected/failures",
		      "perf 0.1*\nwaive layout\nperf *.*\n" NAME " # not yet\n");
	assert_exits(0, RUN);
	assert_case(NAME, "xfail", "listed as known");
	scratch_write("my/expected/it.txt", ALL_LINES);
	assert_exits(0, RUN);
	assert_case(NAME, "xpass", "listed as known");
	scratch_write("my/expected/failures", "perf 0.1*\nmine.sim-pt.other\n");
	assert_exits(99, RUN);
	assert_contains(scratch_read("stderr"), "failures:2: no case matches");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		e2e_test(perf_must_print_the_golden_lines),
		e2e_test(the_folder_of_a_text_passes_on_a_right_perf),
		e2e_test(a_report_can_follow_perf_inject),
		e2e_test(arguments_reach_perf_under_the_rules_too),
		e2e_test(a_stored_file_is_judged_by_the_reference),
		e2e_test(a_folder_can_expect_a_failure_of_some_perfs),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
