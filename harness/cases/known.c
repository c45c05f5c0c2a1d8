// SPDX-License-Identifier: GPL-2.0-only
#include "harness/cases/known.h"

#include <fnmatch.h>
#include <string.h>

#include "harness/cases/case.h"
#include "src/base/each.h"
#include "src/base/error.h"
#include "src/base/text.h"
#include "src/model/pinned.h"

static bool matches_any(const char *pattern, const GPtrArray *cases)
{
	ptr_array_for_each(const struct test_case, c, cases)
		if (!fnmatch(pattern, c->name, 0))
			return true;
	return false;
}

static bool allow(struct known *known, const char *names, GError **error)
{
	g_autofree char *lower = g_ascii_strdown(names, -1);
	g_auto(GStrv) words = g_strsplit_set(lower, " \t", -1);

	list_for_each(word, words) {
		const struct defect *defect = defect_named(*word);

		if (defect)
			defects_add(known->allowed, defect);
		else if (**word)
			return set_error(error, "no known defect '%s'", *word);
	}
	return true;
}

static bool parse_line(struct known *known, const char *line, const GPtrArray *cases,
		       GError **error)
{
	const char *rest = line + strcspn(line, " \t");
	g_autofree char *word = g_ascii_strdown(line, rest - line);

	if (g_str_equal(word, KNOWN_WAIVE))
		return *rest ? pinned_parse(rest, &known->waived, error) :
			       set_error(error,
					 "'" KNOWN_WAIVE
					 "' needs a rule's name, as in '" KNOWN_WAIVE " layout'");
	if (g_str_equal(word, KNOWN_ALLOW))
		return *rest ? allow(known, rest, error) :
			       set_error(error,
					 "'" KNOWN_ALLOW
					 "' needs a defect's name, as results.json gives it");
	g_ptr_array_add(known->patterns, g_strdup(line));
	return matches_any(line, cases) || set_error(error, "no case matches '%s'", line);
}

static struct known *known_new(void)
{
	struct known *known = g_new0(struct known, 1);

	known->allowed = g_ptr_array_new();
	known->patterns = g_ptr_array_new_with_free_func(g_free);
	return known;
}

/* The lines for other perfs are checked too. */
static bool read_file(struct known *known, const char *path, const GPtrArray *cases,
		      const char *version, GError **error)
{
	g_auto(GStrv) lines = text_read_lines(path, error);
	g_autoptr(Known) of_others = known_new();
	g_autofree char *text = NULL, *all = NULL;
	bool holds = true;

	list_for_each(line, lines) {
		(*line)[strcspn(*line, "#")] = '\0';
		if (g_regex_match_simple("^" KNOWN_PERF "\\s+\\S+$", g_strstrip(*line),
					 G_REGEX_RAW | G_REGEX_CASELESS, 0)) {
			holds = !fnmatch(*line + strlen(KNOWN_PERF) +
						 strspn(*line + strlen(KNOWN_PERF), " \t"),
					 version, 0);
		} else if (**line && !parse_line(holds ? known : of_others, *line, cases, error)) {
			g_prefix_error(error, "%s:%td: ", path, line - lines + 1);
			return false;
		}
	}
	if (!lines)
		return false;
	text = g_strjoinv("\n", lines);
	all = g_strconcat(known->digest ?: "", text, NULL);
	known->digest = text_digest(all, strlen(all));
	return true;
}

struct known *known_load(const char *path, char *const *folders, const GPtrArray *cases,
			 const char *version, GError **error)
{
	g_autoptr(Known) known = known_new();

	if (path && !read_file(known, path, cases, version, error))
		return NULL;
	list_for_each(folder, folders) {
		g_autofree char *own = g_build_filename(*folder, KNOWN_IN_FOLDER, NULL);

		if (g_file_test(own, G_FILE_TEST_EXISTS) &&
		    !read_file(known, own, cases, version, error))
			return NULL;
	}
	return g_steal_pointer(&known);
}

void known_free(struct known *known)
{
	g_ptr_array_unref(known->patterns);
	g_ptr_array_unref(known->allowed);
	g_free(known);
}

unsigned int known_use_waivers(struct known *known, unsigned int broken)
{
	if (!known)
		return 0;
	g_atomic_int_or(&known->needed, broken);
	return known->waived & broken;
}

/* What one shard does not need, another may. */
void known_note_unneeded(const struct known *known, struct results *results)
{
	if (!known || results->shard.count || results->stopped)
		return;
	pinned_for_each(rule, known->waived & ~known->needed)
		results_add_note(results, "No case here needed '" KNOWN_WAIVE " %s'.",
				 pinned_name(rule));
	ptr_array_for_each(const struct defect, defect, known->allowed)
		if (!results_count_showing(results, defect->name))
			results_add_note(results, "No case here needed '" KNOWN_ALLOW " %s'.",
					 defect->name);
}

static bool is_listed(const struct known *known, const struct result *result)
{
	for (guint i = 0; known && i < known->patterns->len; i++)
		if (!fnmatch(known->patterns->pdata[i], result->name, 0))
			return true;
	return false;
}

void known_excuse(const struct known *known, struct result *result)
{
	if (result->verdict != VERDICT_FAIL || !is_listed(known, result))
		return;
	if (result->failure == FAILURE_ABNORMAL) {
		result_add_detail(result, "listed as known, but a list excuses only wrong output");
		return;
	}
	result->listed = true;
	result_set(result, VERDICT_XFAIL, "listed as known: %s", result->reason);
}

void known_note_pass(const struct known *known, struct result *result)
{
	if (result->verdict != VERDICT_PASS || !is_listed(known, result))
		return;
	result->listed = true;
	result_set(result, VERDICT_XPASS, "listed as known, but passes");
}
