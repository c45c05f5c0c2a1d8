// SPDX-License-Identifier: GPL-2.0-only
#include "harness/explore/recipe.h"

#include <string.h>

#include "harness/cases/family.h"

void recipe_free(struct recipe *recipe)
{
	g_tree_unref(recipe->settings);
	g_free(recipe);
}

/* No value that is drawn needs quotes. */
static gboolean append_setting(void *key, void *value, void *text)
{
	g_string_append_printf(text, "  %s: %s\n", (const char *)key, (const char *)value);
	return FALSE;
}

/* What the settings need of perf, as the author of a case would have noted. */
static void append_needs(GString *text, GTree *settings)
{
	if (strchr(g_tree_lookup(settings, "itrace") ?: "", 'y'))
		g_string_append(text, "  needs: cycle-samples\n");
	else if (!g_strcmp0(g_tree_lookup(settings, "header"), "2"))
		g_string_append(text, "  needs: dynamic-trace-ids\n");
}

char *recipe_text(const struct recipe *recipe, const char *name)
{
	GString *text = g_string_new(NULL);

	g_string_printf(text,
			"- name: %s-%u\n"
			"  about: perf decodes this random program rightly.\n"
			"  source: %s\n",
			name, recipe->seed, recipe->source);
	g_tree_foreach(recipe->settings, append_setting, text);
	append_needs(text, recipe->settings);
	g_string_append_printf(text, "  expect:\n    %s:\n", recipe->check);
	return g_string_free(text, FALSE);
}

struct test_case *recipe_case(const struct recipe *recipe)
{
	g_autofree char *text = recipe_text(recipe, "seed");
	g_autoptr(Document) document = document_parse(RECIPE_TOPIC, text, NULL);
	g_autoptr(GPtrArray) cases = g_ptr_array_new_with_free_func((GDestroyNotify)case_free);
	g_autoptr(Family) family = NULL;

	if (document)
		family = family_parse(
			document,
			document_node(document,
				      *document_root(document)->data.sequence.items.start),
			NULL);
	return family && family_expand(family, RECIPE_TOPIC, NULL, cases, NULL) &&
			       recipe_is_fair(cases->pdata[0]) ?
		       g_ptr_array_steal_index(cases, 0) :
		       NULL;
}
