// SPDX-License-Identifier: GPL-2.0-only
#include "harness/cases/suite.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "harness/cases/case_entry.h"
#include "harness/explore/random_case.h"
#include "harness/home.h"
#include "harness/source.h"
#include "src/base/each.h"
#include "src/base/error.h"
#include "src/base/folder.h"

#define MAX_CASES 100000
#define MAX_TEXT_MIB 64

/* Asked before the cases are made, since a few lines can stand for very many. */
static bool make_room(struct suite *suite, const struct case_entry *entry, GError **error)
{
	suite->text_bytes += case_entry_count_bytes(entry);
	suite->declared += case_entry_count_cases(entry);
	if (suite->declared > MAX_CASES)
		return document_error(entry->document, entry->node, error,
				      "the suite has more than %d cases", MAX_CASES);
	return suite->text_bytes <= MAX_TEXT_MIB << 20 ||
	       document_error(
		       entry->document, entry->node, error,
		       "with these %u cases, the suite has more than %d MiB of text; shorten 'about' or the settings",
		       case_entry_count_cases(entry), MAX_TEXT_MIB);
}

static bool load_file(struct suite *suite, const char *path, const char *topic, const char *folder,
		      GError **error)
{
	g_autoptr(Document) document = document_load(path, error);

	if (!document)
		return false;
	if (!is_name_part(topic))
		return set_error(
			error,
			"%s: a case file is named after its topic, in letters, digits, '_' and '-'",
			path);
	if (!document_root(document))
		return set_error(error, "%s:1: holds no case", path);
	yaml_for_each_item(item, document_root(document)) {
		g_autoptr(CaseEntry) entry =
			case_entry_parse(document, document_node(document, *item), error);

		if (!entry || !make_room(suite, entry, error) ||
		    !case_entry_expand(entry, topic, folder, suite->cases, error))
			return false;
	}
	return true;
}

static bool name_matches(const char *pattern, const char *name)
{
	return g_regex_match_simple(pattern, name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static bool is_case_file(const char *name)
{
	return name_matches("^[^.].*\\.ya?ml$", name);
}

/* Hidden files, notes, and a backup beside its case file, such as own.yaml~ or own.yaml.orig. */
static bool may_be_ignored(const char *name, const GPtrArray *names)
{
	ptr_array_for_each(const char, other, names)
		if (g_str_has_prefix(name, other) && is_case_file(other))
			return true;
	return name_matches("^[.#]|^README|\\.md$", name);
}

static bool load_folder(struct suite *suite, const char *folder, GError **error)
{
	g_autofree char *case_folder = g_build_filename(folder, "cases", NULL);
	g_autoptr(GPtrArray) names = folder_list(case_folder, error);
	guint before = suite->cases->len;

	if (!names) {
		g_prefix_error(error, "%s should hold cases/TOPIC.yaml: ", folder);
		return false;
	}
	ptr_array_for_each(const char, name, names) {
		g_autofree char *path = g_build_filename(case_folder, name, NULL),
				*topic = g_strndup(name, strcspn(name, "."));

		if (is_case_file(name) && !load_file(suite, path, topic, folder, error))
			return false;
		if (!is_case_file(name) && !may_be_ignored(name, names))
			return set_error(
				error, "%s: %s", path,
				g_file_test(path, G_FILE_TEST_IS_DIR) ?
					"cases in a subfolder are not read; move them up, or the subfolder away" :
					"a case file is named TOPIC.yaml; rename this, or move it away");
	}
	return suite->cases->len > before || set_error(error, "%s: holds no case", case_folder);
}

static bool admit(struct suite *suite, GHashTable *by_name, struct test_case *c, GError **error)
{
	const struct test_case *twin = g_hash_table_lookup(by_name, c->name);

	if (twin)
		return set_error(error, "%s: %s is already a case, from %s", c->place, c->name,
				 twin->place);
	g_hash_table_insert(by_name, c->name, c);
	array_for_each(const struct expectation, expectation, c->expectations)
		if (expectation->golden_path &&
		    !goldens_prepare(suite->goldens, expectation, c->place, error))
			return false;
	return true;
}

struct suite *suite_load(char *const *folders, bool update, GError **error)
{
	g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(Suite) suite = g_new0(struct suite, 1);
	g_autofree char *link = home_path("golden", NULL), *own = realpath(link, NULL);

	suite->cases = g_ptr_array_new_with_free_func((GDestroyNotify)case_free);
	suite->goldens = goldens_new(update);

	if (!load_folder(suite, own ?: link, error))
		return NULL;
	for (unsigned int seed = 1; seed <= RANDOM_CASE_FIXED_SEEDS; seed++) {
		g_autoptr(RandomCase) drawn = random_case_draw(seed);

		g_ptr_array_add(suite->cases, random_case_expand(drawn));
	}
	list_for_each(folder, folders)
		if (!load_folder(suite, *folder, error))
			return NULL;
	ptr_array_for_each(struct test_case, c, suite->cases)
		if (!admit(suite, by_name, c, error))
			return NULL;
	return g_steal_pointer(&suite);
}

void suite_free(struct suite *suite)
{
	g_ptr_array_unref(suite->cases);
	goldens_free(suite->goldens);

	g_free(suite);
}

static bool suits(const struct test_case *c, const char *pattern, const enum arch *guest)
{
	if (!guest)
		return !c->source->in_guest || strstr(pattern, "vm-");
	return c->source->in_guest && (!c->source->protocol || c->settings.request.arch == *guest);
}

bool suite_selects(const char *pattern, const struct test_case *c, struct selection selection)
{
	return suits(c, pattern, selection.guest) &&
	       (g_str_equal(pattern, c->name) ||
		((selection.full || c->by_default) && !fnmatch(pattern, c->name, 0)));
}

static bool has_match(const struct suite *suite, const char *pattern, struct selection selection)
{
	ptr_array_for_each(const struct test_case, c, suite->cases)
		if (suite_selects(pattern, c, selection))
			return true;
	return false;
}

GPtrArray *suite_select(const struct suite *suite, struct selection selection, GError **error)
{
	static char *const everything[] = { (char *)"*", NULL };
	struct selection full = { .full = true, .guest = selection.guest };
	GPtrArray *chosen;

	if (!selection.patterns || !*selection.patterns)
		selection.patterns = everything;
	list_for_each(pattern, selection.patterns) {
		if (!has_match(suite, *pattern, selection)) {
			set_error(
				error, "no case matches '%s'%s", *pattern,
				has_match(suite, *pattern, full) ?
					" without --full" :
				selection.guest ?
					" for this kernel; `perfvet list --kernel IMAGE` shows its cases" :
					"; `perfvet list` shows them all");
			return NULL;
		}
	}
	chosen = g_ptr_array_new();
	ptr_array_for_each(struct test_case, c, suite->cases) {
		bool wanted = false;

		list_for_each(pattern, selection.patterns)
			wanted |= suite_selects(*pattern, c, selection);
		c->named = g_strv_contains((const char *const *)selection.patterns, c->name);
		if (wanted)
			g_ptr_array_add(chosen, c);
	}
	return chosen;
}
