// SPDX-License-Identifier: GPL-2.0-only
#include "harness/cases/setting.h"

#include "src/base/error.h"

static bool is_choice(const char *choices, const char *value, GError **error)
{
	g_auto(GStrv) words = g_strsplit(choices, "|", -1);
	g_autofree char *listed = g_strjoinv(", ", words);

	return g_strv_contains((const char *const *)words, value) ||
	       set_error(error, "should be one of %s", listed);
}

bool setting_accepts(const struct setting *setting, const char *value, GError **error)
{
	bool accepted = true;

	if (setting->choices)
		accepted = is_choice(setting->choices, value, error);
	else if (setting->max &&
		 !g_ascii_string_to_unsigned(value, 10, setting->min, setting->max, NULL, NULL))
		accepted = set_error(error, "should be a number from %u to %u", setting->min,
				     setting->max);
	else if (setting->check)
		accepted = setting->check(value, error);
	if (!accepted)
		g_prefix_error(error, "%s '%s': ", setting->name, value);
	return accepted;
}
