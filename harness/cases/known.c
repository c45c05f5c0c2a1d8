// SPDX-License-Identifier: GPL-2.0-only
#include "harness/cases/known.h"

#include <fnmatch.h>
#include <string.h>

#include "harness/cases/case.h"
#include "src/base/each.h"
#include "src/base/error.h"
#include "src/base/text.h"

static bool matches_any(const char *pattern, const GPtrArray *cases)
{
	ptr_array_for_each(const struct test_case, c, cases)
		if (!fnmatch(pattern, c->name, 0))
			return true;
	return false;
}

GPtrArray *known_load(const char *path, const GPtrArray *cases, GError **error)
{
	g_autoptr(GPtrArray) patterns = g_ptr_array_new_with_free_func(g_free);
	g_auto(GStrv) lines = text_read_lines(path, error);

	if (!lines)
		return NULL;
	list_for_each(line, lines) {
		char *pattern = *line;

		pattern[strcspn(pattern, "#")] = '\0';
		if (!*g_strstrip(pattern))
			continue;
		if (!matches_any(pattern, cases)) {
			set_error(error, "%s:%td: no case matches '%s'", path, line - lines + 1,
				  pattern);
			return NULL;
		}
		g_ptr_array_add(patterns, g_strdup(pattern));
	}
	return g_steal_pointer(&patterns);
}

void known_apply(const GPtrArray *known, struct result *result)
{
	bool listed = false;

	for (guint i = 0; known && i < known->len; i++)
		listed |= !fnmatch(known->pdata[i], result->name, 0);
	if (listed && result->verdict == VERDICT_FAIL)
		result_set(result, VERDICT_XFAIL, "listed as known: %s", result->reason);
	else if (listed && result->verdict == VERDICT_PASS)
		result_set(result, VERDICT_XPASS, "listed as known, but passes");
}
