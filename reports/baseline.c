// SPDX-License-Identifier: GPL-2.0-only
#include "reports/baseline.h"

#include "reports/results_file.h"
#include "src/base/each.h"

struct baseline {
	struct results *results;
	GHashTable *index;
};

struct baseline *baseline_load(const char *path, GError **error)
{
	struct results *results = results_file_read(path, error);

	return results ? g_memdup2(&(struct baseline){ results, results_index(results) },
				   sizeof(struct baseline)) :
			 NULL;
}

void baseline_free(struct baseline *baseline)
{
	g_hash_table_unref(baseline->index);
	results_free(baseline->results);
	g_free(baseline);
}

const char *baseline_describe(const struct baseline *baseline)
{
	return baseline ? results_describe(baseline->results) : NULL;
}

static bool has_other_defect(const struct result *result, const struct result *other)
{
	ptr_array_for_each(const char, name, result->defects)
		if (other->defects->len && !g_ptr_array_find(other->defects, name, NULL))
			return true;
	return false;
}

/* A case that perfvet could not judge is not known to fail, so a failure after that is news. */
static enum change change_of(const struct result *before, const struct result *now)
{
	enum verdict was = before ? before->verdict : VERDICT_SKIP, is = now->verdict;

	if (was == VERDICT_SKIP)
		return verdict_is_red(is)	    ? CHANGE_WORSE :
		       before && is != VERDICT_SKIP ? CHANGE_BETTER :
						      CHANGE_NONE;
	if (is == VERDICT_SKIP || (is > was && is > VERDICT_XPASS) ||
	    (is == VERDICT_XFAIL && has_other_defect(now, before)))
		return CHANGE_WORSE;
	return is < was && is < VERDICT_ERROR && was > VERDICT_XPASS ? CHANGE_BETTER : CHANGE_NONE;
}

void baseline_compare(const struct baseline *baseline, struct result *result)
{
	const struct result *before;

	if (!baseline)
		return;
	before = g_hash_table_lookup(baseline->index, result->name);
	result->change = change_of(before, result);
	result->was = before ? verdict_name(before->verdict) : NULL;
	result->since =
		before && verdict_is_red(before->verdict) && verdict_is_red(result->verdict) ?
			before->since ?: baseline_describe(baseline) :
			NULL;
}
