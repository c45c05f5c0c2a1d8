// SPDX-License-Identifier: GPL-2.0-only
/* With CORPUS=DIR, other people's recordings give the record counts of DIR/manifest.json. */
#include <stdlib.h>

#include "tests/e2e/fixture.h"

/* From before the test enters its own folder. */
static char *corpus;

/* The corpus is of sound recordings, though one may have stray bytes at its end. */
static void check_file(const json_t *entry)
{
	const char *name = json_string_value(json_object_get(entry, "file"));
	g_autofree char *path = g_build_filename(corpus, name, NULL), *quoted = g_shell_quote(path),
			*arguments = g_strconcat("inspect --json ", quoted, NULL);
	g_autoptr(json_t) root = NULL;

	assert_exits(0, arguments);
	root = json_load_file("stdout", 0, NULL);
	if (!json_equal(json_object_get(root, "records"), json_object_get(entry, "records")))
		fail_msg("%s has the records %s, not %s", name,
			 json_dumps(json_object_get(root, "records"), JSON_SORT_KEYS),
			 json_dumps(json_object_get(entry, "records"), JSON_SORT_KEYS));
	if (json_array_size(json_object_get(root, "flaws")) !=
	    json_is_string(json_object_get(root, "damage")))
		fail_msg("%s has the flaws %s", name,
			 json_dumps(json_object_get(root, "flaws"), 0));
}

static void each_file_gives_the_counts_of_the_manifest(void **state)
{
	g_autofree char *path = NULL;
	g_autoptr(json_t) manifest = NULL;
	json_error_t problem;
	json_t *entry;
	size_t i;

	if (!corpus)
		skip();
	path = g_build_filename(corpus, "manifest.json", NULL);
	manifest = json_load_file(path, 0, &problem);
	if (!json_array_size(json_object_get(manifest, "files")))
		fail_msg("%s lists no files. %s", path, problem.text);
	json_array_foreach(json_object_get(manifest, "files"), i, entry)
		check_file(entry);
	print_message("%zu files\n", i);
}

int main(void)
{
	const struct CMUnitTest tests[] = { e2e_test(each_file_gives_the_counts_of_the_manifest) };
	const char *folder = getenv("CORPUS");

	if (folder && *folder)
		corpus = g_canonicalize_filename(folder, NULL);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
