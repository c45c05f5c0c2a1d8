// SPDX-License-Identifier: GPL-2.0-only
#include "harness/cases/golden.h"
#include "tests/scratch.h"

#define BRANCH(flag, level, name)                                                           \
	{                                                                                   \
		EVENT_BRANCH, FIELD_FLAGS, .flags = FLAG_BRANCH | (flag), .depth = (level), \
					   .label = (name)                                  \
	}

/* Whether a section with @rows describes one fixed run. An update must make no difference. */
static bool describes_the_run(const char *rows, bool update, GError **error)
{
	g_autoptr(GArray) events =
		STREAM(BRANCH(FLAG_CALL, 4, "setup"), BRANCH(FLAG_RETURN, 4, "setup"),
		       BRANCH(FLAG_CALL, 3, "main"), BRANCH(FLAG_CALL, 4, "stub"),
		       BRANCH(FLAG_CALL, 5, NULL), BRANCH(FLAG_RETURN, 5, NULL),
		       BRANCH(FLAG_RETURN, 4, "leaf"), BRANCH(FLAG_RETURN, 3, "main"));
	g_autofree char *text = g_strconcat("[run]\n", rows, NULL);
	char path[] = "own.landmarks", section[] = "run";
	struct expectation expectation = { NULL, path, section };
	struct goldens *goldens = goldens_new(update);
	bool agreed;

	scratch_write(path, text);
	agreed = goldens_prepare(goldens, &expectation, "own.yaml:1", error) &&
		 goldens_compare(goldens, &expectation, events, NULL, error);
	assert_true(goldens_save(goldens, NULL));
	assert_string_equal(scratch_read(path), text);
	goldens_free(goldens);
	return agreed;
}

static void landmarks_are_some_of_the_rows_with_depths_from_main(void **state)
{
	assert_true(describes_the_run(
		"call    main\ncall      stub\nreturn    leaf\nreturn  main\n", false, NULL));
	assert_true(describes_the_run("return    leaf\n", false, NULL));
}

static void a_function_without_a_symbol_stands_for_any_name_at_its_depth(void **state)
{
	GError *error = NULL;

	assert_true(describes_the_run("call        fixup\nreturn      lookup\n", false, NULL));
	assert_refused(describes_the_run("call          fixup\n", false, &error),
		       ":2: the run does not");
	assert_refused(describes_the_run("call      fixup\n", false, &error),
		       ":2: the run does not");
}

static void a_wrong_landmark_is_refused_with_its_line(void **state)
{
	static const char *const rows[][2] = {
		{ "call    main\ncall    stub\n",
		  "own.landmarks:3: the run does not go on with 'call    stub'" },
		{ "call    main\ncall      stump\n", ":3: the run does not go on with" },
		{ "call      stub\ncall    main\n", ":3: the run does not go on with" },
		{ "return  main\nreturn  main\n", ":3: the run does not go on with" },
		{ "call      setup\n", ":2: the run does not go on with" },
		{ "", ":1: this section is empty" },
	};
	GError *error = NULL;

	table_for_each(row, rows) {
		assert_refused(describes_the_run((*row)[0], false, &error), (*row)[1]);
		assert_refused(describes_the_run((*row)[0], true, &error), (*row)[1]);
	}
	assert_refused(describes_the_run("jump main\n", false, &error),
		       ":2: 'jump main' should be like");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		scratch_test(landmarks_are_some_of_the_rows_with_depths_from_main),
		scratch_test(a_function_without_a_symbol_stands_for_any_name_at_its_depth),
		scratch_test(a_wrong_landmark_is_refused_with_its_line),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
