// SPDX-License-Identifier: GPL-2.0-only
/* Valgrind around perf, and sanitizers inside it. */
#include "tests/e2e/fixture.h"

/* A perf whose output is right, but that first reads past a block in the command $MISTAKE. */
static const char careless[] = "#include <stdlib.h>\n"
			       "#include <string.h>\n"
			       "#include <unistd.h>\n"
			       "int main(int argc, char **argv)\n"
			       "{\n"
			       "	volatile char *row = calloc(8, 1);\n"
			       "	volatile int large = 2147483647;\n"
			       "	if (!strcmp(argv[1], getenv(\"MISTAKE\")))\n"
			       "		large += 1 + row[8];\n"
			       "	return execvp(\"perf\", argv);\n"
			       "}\n";

static void build_careless(const char *flags)
{
	g_autofree char *command = g_strconcat("gcc -g -o careless careless.c ", flags, NULL);

	scratch_write("careless.c", careless);
	assert_int_equal(status_of(command), 0);
}

static void valgrinds_finding_fails_a_case_whose_output_is_right(void **state)
{
	build_careless("");
	g_setenv("MISTAKE", "none", TRUE);
	assert_exits(0, "run --perf ./careless --wrap valgrind " SIM_CASE);
	assert_contains(scratch_read("stdout"), "perf ran inside ");
	g_setenv("MISTAKE", "script", TRUE);
	assert_exits(0, "run --perf ./careless " SIM_CASE);
	assert_exits(1, "run --perf ./careless --wrap 'valgrind --num-callers=4' " SIM_CASE);
	assert_case(SIM_CASE, "fail", "Invalid read of size 1");
	assert_case(SIM_CASE, "fail", "careless.c:9");
	assert_case(SIM_CASE, "fail", "--wrap 'valgrind --num-callers=4'");
}

static void a_finding_in_the_recorder_fails_too(void **state)
{
	skip_unless_live();
	build_careless("");
	g_setenv("MISTAKE", "record", TRUE);
	assert_exits(1, "run --perf ./careless --wrap valgrind " LIVE_CASE);
	assert_case(LIVE_CASE, "fail", "Invalid read of size 1");
}

/* The real perf's memory barrier touches the stack beyond the red zone. */
static void valgrind_finds_nothing_in_a_sound_recorder(void **state)
{
	skip_unless_live();
	assert_exits(0, "run --wrap valgrind --timeout 120 setup.vpmu-tape.copy-cpu");
}

static void a_sanitizers_finding_fails(void **state)
{
	static const char *const rows[][2] = {
		{ "-fsanitize=address", "AddressSanitizer: heap-buffer-overflow" },
		{ "-fsanitize=undefined", "runtime error: signed integer overflow" },
	};

	table_for_each(row, rows) {
		build_careless((*row)[0]);
		g_setenv("MISTAKE", "none", TRUE);
		assert_exits(0, "run --perf ./careless " SIM_CASE);
		g_setenv("MISTAKE", "script", TRUE);
		assert_exits(1, "run --perf ./careless " SIM_CASE);
		assert_case(SIM_CASE, "fail", (*row)[1]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		e2e_test(valgrinds_finding_fails_a_case_whose_output_is_right),
		e2e_test(a_finding_in_the_recorder_fails_too),
		e2e_test(valgrind_finds_nothing_in_a_sound_recorder),
		e2e_test(a_sanitizers_finding_fails),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
