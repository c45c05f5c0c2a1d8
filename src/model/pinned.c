// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/pinned.h"

#include "src/base/each.h"
#include "src/base/error.h"

static const struct pinned_rule rules[] = {
	{ "time-estimate", "how perf dates a sample between two timing packets", FIELD_TIME },
	{ "cbr-position", "a cbr sample has the address where perf's walk stands",
	  FIELD_IP | FIELD_TIME },
	{ "ipc", "which samples carry instruction and cycle counts", FIELDS_IPC },
	{ "instruction-flags",
	  "a CoreSight instruction sample has the flags of the branch before its range",
	  FIELD_FLAGS },
	{ "branch-stack",
	  "which branches a branch stack holds, and that a CoreSight gap gives one more sample",
	  0 },
	{ "aux-buffer",
	  "when perf is woken to read trace, and how much old trace a snapshot repeats", 0 },
	{ "wording", "the words in which perf refuses or warns", 0 },
	{ "period-unit", "CoreSight takes any period for a number of instructions", 0 },
};

const struct pinned_rule *pinned_rule_named(const char *name, GError **error)
{
	g_autoptr(GString) names = g_string_new(NULL);

	table_for_each(rule, rules) {
		if (g_str_equal(rule->name, name))
			return rule;
		g_string_append_printf(names, "%s%s", names->len ? ", " : "", rule->name);
	}
	set_error(error, "no pinned rule '%s'; the rules are %s", name, names->str);
	return NULL;
}
