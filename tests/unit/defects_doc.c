// SPDX-License-Identifier: GPL-2.0-only
/* The tables of docs/defects.md say what src/defects does. With --write, this makes them anew. */
#include "tests/test.h"

#define DOC "docs/defects.md"
#define HEAD "| Defect | What goes wrong | Cause | Versions |\n"

/* Adds nothing if there is no @text. */
static void put(GString *out, const char *before, const char *text, const char *after)
{
	g_autoptr(GString) cell = g_string_new(text);

	g_string_replace(cell, "|", "\\|", 0);
	if (text)
		g_string_append_printf(out, "%s%s%s", before, cell->str, after);
}

static void put_row(GString *out, const struct defect *defect)
{
	g_autofree char *versions = defect_versions(defect);

	put(out, "| `", defect->name, "` |");
	put(out, " ", defect->summary, " |");
	put(out, " `", defect->cause, "`");
	put(out, " | ", versions, "");
	put(out, " A fix was confirmed on ", defect->fix_tried_on, ".");
	g_string_append(out, " |\n");
}

/* The tables come in the order of the areas. */
static char *with_fresh_tables(const char *doc)
{
	g_auto(GStrv) parts = g_regex_split_simple("\\Q" HEAD "\\E(?:\\|.*\n)*", doc, 0, 0);
	GString *out = g_string_new(parts[0]);

	g_assert_cmpuint(g_strv_length(parts), ==, AREA_KERNEL + 2);
	for (enum defect_area area = 0; parts[area + 1]; area++) {
		g_string_append(out, HEAD "|---|---|---|---|\n");
		ptr_array_for_each(const struct defect, defect, defects_all())
			if (defect->area == area)
				put_row(out, defect);
		g_string_append(out, parts[area + 1]);
	}
	return g_string_free(out, FALSE);
}

static char *doc, *fresh;

static void the_tables_are_not_stale(void **state)
{
	if (!g_str_equal(doc, fresh))
		fail_msg(DOC " differs from src/defects: run `make docs`");
}

int main(int argc, char **argv)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(the_tables_are_not_stale) };

	g_assert_true(g_file_get_contents(DOC, &doc, NULL, NULL));
	fresh = with_fresh_tables(doc);
	if (!g_strcmp0(argv[1], "--write"))
		return !g_file_set_contents(DOC, fresh, -1, NULL);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
