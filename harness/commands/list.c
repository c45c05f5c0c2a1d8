// SPDX-License-Identifier: GPL-2.0-only
#include <fnmatch.h>
#include <stdio.h>

#include "harness/cases/suite.h"
#include "harness/command.h"
#include "harness/guest/kernel_image.h"
#include "harness/perf.h"
#include "src/base/each.h"
#include "src/base/error.h"
#include "src/model/defect.h"

static bool has_case_here(const struct defect *defect)
{
	return defect->example && !g_regex_match_simple("^[^.]*\\.vm-", defect->example, 0, 0);
}

static enum status list_defects(const char *program, char *const *patterns, bool all,
				GError **error)
{
	g_autoptr(Perf) perf =
		all ? NULL : perf_open(program ?: "perf", PERF_DEFAULT_SECONDS, -1, error);
	unsigned int count = 0;

	if (!all && !perf)
		return STATUS_ERROR;
	ptr_array_for_each(const struct defect, defect, defects_all()) {
		bool listed = !patterns;

		list_for_each(pattern, patterns)
			listed |= !fnmatch(*pattern, defect->name, 0);
		if (listed &&
		    (all || (defect_is_in(defect, perf->version) && has_case_here(defect))))
			count += puts(defect->name) >= 0;
	}
	if (!count && patterns)
		set_error(error,
			  "no such defect matches; `perfvet list --defects --full` shows them all");
	return count || !patterns ? STATUS_GREEN : STATUS_NOTHING_RAN;
}

static enum status list(const struct command *command, char **argv, GError **error)
{
	g_auto(GStrv) patterns = NULL, folders = NULL;
	g_autoptr(GPtrArray) cases = NULL;
	g_autoptr(Suite) suite = NULL;
	g_autofree char *kernel = NULL, *perf = NULL;
	gboolean full = FALSE, defects = FALSE;
	enum arch arch;
	const GOptionEntry entries[] = {
		OPTION("full", NONE, &full, "Also the cases outside the default suite", NULL),
		OPTION("cases", FILENAME_ARRAY, &folders, "Also the cases in DIR/cases", "DIR"),
		OPTION("kernel", FILENAME, &kernel, "The cases for this kernel instead", "IMAGE"),
		OPTION("defects", NONE, &defects,
		       "The known defects of a perf instead; with --full, all", NULL),
		OPTION("perf", FILENAME, &perf, "That perf (default: the one in PATH)", "PATH"),
		{ 0 },
	};

	if (!command_parse(command, entries, argv, &patterns, error) ||
	    (kernel && !kernel_image_arch(kernel, &arch, error)))
		return STATUS_ERROR;
	if (defects)
		return list_defects(perf, patterns, full, error);
	suite = suite_load(folders, false, error);
	if (!suite)
		return STATUS_ERROR;
	cases = suite_select(suite, (struct selection){ patterns, full, kernel ? &arch : NULL },
			     error);
	if (!cases)
		return STATUS_NOTHING_RAN;
	ptr_array_for_each(const struct test_case, c, cases)
		puts(c->name);
	return STATUS_GREEN;
}

const struct command list_command = { "list", "[GLOB...]",
				      "Print the name of each case, or of each defect.",
				      "perfvet list --full '*.live.*'\n"
				      "perfvet list --defects --perf ./perf",
				      list };
