// SPDX-License-Identifier: GPL-2.0-only
/* What is said of a run as a whole: required sources, fixed defects and listed cases. */
#include "tests/e2e/fixture.h"

#define CASE(variant, source, verdict)                                   \
	"{\"name\": \"a." source "." variant "\", \"source\": \"" source \
	"\", \"verdict\": \"" verdict "\""
#define PLAIN(variant, source, verdict) CASE(variant, source, verdict) "}"
#define WITH(variant, verdict, more) CASE(variant, "sim-pt", verdict) ", " more "}"

#define HALF PLAIN("a", "sim-pt", "pass") "," PLAIN("b", "sim-pt", "skip")
#define ABSENT WITH("a", "xpass", "\"reason\": \"fixed in this perf: one\", \"defects\": [\"one\"]")

static void write_results(const char *cases)
{
	g_autofree char *text = g_strdup_printf(
		"{\"format\": 1, \"perf\": {\"path\": \"/perf\", \"version\": \"6.1\"}, \"cases\": [%s]}",
		cases);

	scratch_write("run", text);
}

static void a_required_source_must_run_half_of_its_cases(void **state)
{
	write_results(HALF "," PLAIN("a", "sim-etm", "skip"));
	assert_exits(0, "report run --out out --require sim-pt --require sim --format tap");
	assert_contains(scratch_read("stdout"), "\n1..4\n");
	assert_contains(scratch_read("stdout"), "\nok 4 perfvet.run.required\n");
	write_results(HALF "," PLAIN("c", "sim-pt", "skip"));
	assert_exits(1, "report run --out out --require sim-pt");
	assert_contains(scratch_read("stderr"), "2 of the 3 selected sim-pt cases did not run");
}

static void an_unmet_requirement_is_red_in_every_report(void **state)
{
	assert_exits(1, "run --require live --format tap " SIM_CASE);
	assert_contains(scratch_read("stdout"), "\nnot ok 2 perfvet.run.required\n");
	assert_contains(scratch_read("out/junit.xml"), "<failure message=\"--require live: ");
	assert_lacks(scratch_read("out/report.html"), ">green<");
	assert_exits(1, "report out --out again --format lava");
	assert_contains(scratch_read("stdout"), "perfvet.run.required RESULT=fail");
}

static void a_defect_is_fixed_only_if_no_case_shows_it(void **state)
{
	write_results(ABSENT "," WITH("b", "xfail", "\"defects\": [\"two\"]"));
	assert_exits(0, "report run --out out");
	assert_contains(scratch_read("stdout"), "1 xpass  fixed in this perf");
	write_results(ABSENT "," WITH("b", "xfail", "\"defects\": [\"two\", \"one\"]") "," WITH(
		"c", "fail", "\"defects\": [\"one\"]"));
	assert_exits(1, "report run --out out");
	assert_lacks(scratch_read("stdout"), "fixed");
	assert_contains(scratch_read("stdout"),
			"right despite one, which 2 other cases still show");
}

static void listed_cases_are_counted_apart_from_known_defects(void **state)
{
	write_results(WITH("a", "xfail", "\"defects\": [\"one\"]") "," WITH(
		"b", "xfail", "\"listed\": true") "," WITH("c", "xpass", "\"listed\": true"));
	assert_exits(0, "report run --out out");
	assert_contains(scratch_read("stdout"), "1 xfail  known defects");
	assert_contains(scratch_read("stdout"), "1 xfail  listed as known\n");
	assert_contains(scratch_read("stdout"), "1 xpass  listed as known");
	assert_contains(scratch_read("out/junit.xml"), "name=\"listed\" value=\"2\"");
	assert_contains(scratch_read("out/report.html"), ">1 xfail<");
	assert_contains(scratch_read("out/report.html"), ">1 listed xfail<");
	assert_case("a.sim-pt.b", "xfail", "\"listed\": true");
	assert_exits(0, "report run --out out --format tap");
	assert_contains(scratch_read("stdout"),
			"   pass   fail  error  xfail  xpass   skip listed\n"
			"# sim-pt         0      0      0      1      0      0      2 ");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		e2e_test(a_required_source_must_run_half_of_its_cases),
		e2e_test(an_unmet_requirement_is_red_in_every_report),
		e2e_test(a_defect_is_fixed_only_if_no_case_shows_it),
		e2e_test(listed_cases_are_counted_apart_from_known_defects),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
