// SPDX-License-Identifier: GPL-2.0-only
#include "harness/check.h"

#include "src/base/each.h"
#include "src/base/error.h"

static const struct check *const checks[] = {
	&attrs_check,	     &call_trace_check,	  &counters_check, &flow_check,
	&health_check,	     &multiplexing_check, &report_check,   &request_check,
	&sample_time_check,  &samples_check,	  &switches_check, &trace_check,
	&trace_report_check, &packets_check,	  &setup_check,	   &copy_check,
	&refusal_check,
};

const struct check *check_named(const char *name, const struct source *source, GError **error)
{
	g_autoptr(GString) names = g_string_new(NULL);

	table_for_each(check, checks) {
		if ((*check)->truth != source->truth)
			continue;
		if (g_str_equal((*check)->name, name))
			return *check;
		g_string_append_printf(names, "%s%s", names->len ? ", " : "", (*check)->name);
	}
	set_error(error, "no check '%s' for %s; it has %s", name, source->name, names->str);
	return NULL;
}
