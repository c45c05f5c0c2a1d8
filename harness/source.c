// SPDX-License-Identifier: GPL-2.0-only
#include "harness/source.h"

static int by_rank(const void *a, const void *b)
{
	return (*(const struct source *const *)a)->rank - (*(const struct source *const *)b)->rank;
}

GPtrArray *sources_list(void)
{
	GPtrArray *sources = REGISTERED(sources);

	g_ptr_array_sort(sources, by_rank);
	return sources;
}

const struct source *source_named(const char *name, GError **error)
{
	g_autoptr(GPtrArray) sources = sources_list();

	return registry_find(sources, "source", name, error);
}
