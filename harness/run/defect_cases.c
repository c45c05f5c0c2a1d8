// SPDX-License-Identifier: GPL-2.0-only
#include "harness/run/defect_cases.h"

#include <string.h>

#include "src/base/each.h"
#include "src/base/error.h"
#include "src/base/text.h"

GStrv defect_cases_examples(char *const *patterns, GPtrArray *defects, GError **error)
{
	g_autoptr(GStrvBuilder) names = g_strv_builder_new();

	list_for_each(pattern, patterns) {
		const struct defect *defect = defect_named(*pattern);

		if (!defect && !strpbrk(*pattern, ".*?[")) {
			g_autoptr(GPtrArray) known = defects_names();
			g_autofree char *nearest = text_nearest(*pattern, known);

			set_error(
				error,
				"no case matches '%s'; `perfvet list` shows them all, and the nearest defects are %s",
				*pattern, nearest);
			return NULL;
		}
		if (defect && !defect->example) {
			set_error(error, "no case can show the defect %s at will", defect->name);
			return NULL;
		}
		if (defect)
			defects_add(defects, defect);
		g_strv_builder_add(names, defect ? defect->example : *pattern);
	}
	return g_strv_builder_end(names);
}

/* A defect of decoding is in one protocol, and any other needs the kind of source that its example
 * has. */
static bool may_concern(const struct test_case *c, const GPtrArray *named)
{
	ptr_array_for_each(const struct test_case, example, named)
		if (c->source->protocol == example->source->protocol &&
		    (c->source->protocol || c->source->truth == example->source->truth))
			return true;
	return false;
}

static void note(struct result *result, void *names)
{
	if (result->verdict != VERDICT_SKIP)
		g_hash_table_add(names, g_strdup(result->name));
	result_free(result);
}

bool defect_cases_add(struct schedule *schedule, const struct suite *suite,
		      struct selection selection, const GPtrArray *defects, GError **error)
{
	g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GPtrArray) candidates = g_ptr_array_new();
	struct schedule sifting = { candidates,	     schedule->env,	     schedule->judge,
				    schedule->needs, .jobs = schedule->jobs, .deliver = note,
				    .data = names,   .concerning = defects };
	const char *stopped;

	ptr_array_for_each(struct test_case, c, suite->cases)
		if (suite_selects("*", c, selection) && may_concern(c, schedule->cases))
			g_ptr_array_add(candidates, c);
	if (!schedule_run(&sifting, &stopped, error))
		return false;
	ptr_array_for_each(const struct test_case, c, schedule->cases)
		g_hash_table_add(names, g_strdup(c->name));
	g_ptr_array_set_size(schedule->cases, 0);
	ptr_array_for_each(struct test_case, c, suite->cases)
		if (g_hash_table_contains(names, c->name))
			g_ptr_array_add(schedule->cases, c);
	return true;
}
