// SPDX-License-Identifier: GPL-2.0-only
#include "src/base/registry.h"

#include <string.h>

#include "src/base/each.h"
#include "src/base/error.h"

static const char *name_of(const void *member)
{
	return *(const char *const *)member;
}

static int by_name(const void *a, const void *b)
{
	return strcmp(name_of(*(const void *const *)a), name_of(*(const void *const *)b));
}

GPtrArray *registry_list(const void *const *start, const void *const *stop)
{
	GPtrArray *members = g_ptr_array_new();

	for (; start != stop; start++)
		g_ptr_array_add(members, (void *)*start);
	g_ptr_array_sort(members, by_name);
	return members;
}

char *registry_names(const GPtrArray *members)
{
	GString *names = g_string_new(NULL);

	ptr_array_for_each(const void, member, members)
		g_string_append_printf(names, "%s%s", names->len ? ", " : "", name_of(member));
	return g_string_free(names, FALSE);
}

const void *registry_find(const GPtrArray *members, const char *kind, const char *name,
			  GError **error)
{
	g_autofree char *names = NULL;

	ptr_array_for_each(const void, member, members)
		if (g_str_equal(name_of(member), name))
			return member;
	names = registry_names(members);
	set_error(error, "no %s '%s'; use one of %s", kind, name, names);
	return NULL;
}
