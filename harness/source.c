// SPDX-License-Identifier: GPL-2.0-only
#include "harness/source.h"

#include "src/base/each.h"
#include "src/base/error.h"

const struct source *const all_sources[] = {
	&live_source,	 &sim_pt_source,   &sim_etm_source,
	&vpmu_pt_source, &vpmu_etm_source, &vpmu_tape_source,
	&hw_pt_source,	 &hw_etm_source,   NULL,
};

const struct source *source_named(const char *name, GError **error)
{
	g_autoptr(GString) names = g_string_new(NULL);

	list_for_each(source, all_sources) {
		if (g_str_equal((*source)->name, name))
			return *source;
		g_string_append_printf(names, "%s%s", names->len ? ", " : "", (*source)->name);
	}
	set_error(error, "no source '%s'; the sources are %s", name, names->str);
	return NULL;
}
