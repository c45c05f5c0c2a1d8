// SPDX-License-Identifier: GPL-2.0-only
#include "harness/run/conclusion.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "harness/recording/kit.h"
#include "reports/markup.h"
#include "reports/results_file.h"
#include "src/base/each.h"
#include "src/base/error.h"
#include "src/base/folder.h"

#define STAMP_WITHIN 128

static bool is_ours_or_free(const char *path)
{
	char start[STAMP_WITHIN] = "";
	struct stat status;
	FILE *file;

	if (lstat(path, &status))
		return true;
	file = S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
	if (file) {
		start[fread(start, 1, sizeof(start) - 1, file)] = '\0';
		fclose(file);
	}
	return strstr(start, MARKUP_STAMP);
}

/* Frees @text. */
static bool write_file(const char *out, const char *name, char *text, GError **error)
{
	g_autofree char *path = g_build_filename(out, name, NULL), *owned = text;

	if (g_str_equal(name, RESULTS_FILE) || is_ours_or_free(path))
		return g_file_set_contents_full(path, owned, -1, G_FILE_SET_CONTENTS_CONSISTENT,
						0666, error);
	fprintf(stderr, "perfvet: %s: perfvet did not write this, and leaves it as it is\n",
		results_text(path));
	return true;
}

bool conclusion_write(const char *out, const GPtrArray *runs, GError **error)
{
	/* Of two runs that end at once, one writes all the files last. */
	held_lock lock = folder_lock(out, -1);
	g_autoptr(GPtrArray) markups = REGISTERED(markups);

	if (runs->len == 1 &&
	    !write_file(out, RESULTS_FILE, results_file_render(runs->pdata[0]), error))
		return false;
	ptr_array_for_each(const struct markup, markup, markups)
		if ((runs->len == 1 || markup->has_columns) &&
		    !write_file(out, markup->file, markup->render(runs), error))
			return false;
	return true;
}

static bool source_ran(const struct results *results, const char *prefix)
{
	ptr_array_for_each(const struct result, result, results->cases)
		if (result->verdict != VERDICT_SKIP && g_str_has_prefix(result->source, prefix))
			return true;
	return false;
}

static bool meets(const struct results *results, const char *prefix, GError **error)
{
	ptr_array_for_each(const struct result, result, results->cases)
		if (g_str_has_prefix(result->source, prefix) &&
		    g_str_has_prefix(result->reason ?: "", KIT_CUT_SHORT) &&
		    source_ran(results, prefix))
			return set_error(error, "--require %s: %s", prefix, result->reason);
	return source_ran(results, prefix) ||
	       set_error(error, "--require %s: no case of such a source ran", prefix);
}

enum status conclusion_status(const struct results *results, char *const *required, GError **error)
{
	list_for_each(prefix, required)
		if (!meets(results, *prefix, error))
			return STATUS_FAILED;
	if (results_count_outcome(results, NULL, VERDICT_FAIL))
		return STATUS_FAILED;
	if (results_count_outcome(results, NULL, VERDICT_ERROR) || results->stopped)
		return STATUS_ERROR;
	return source_ran(results, "") ? STATUS_GREEN : STATUS_NOTHING_RAN;
}
