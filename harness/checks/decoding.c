// SPDX-License-Identifier: GPL-2.0-only
/* A stored file is sound, and perf decodes it as the reference does: all that `perfvet check` asks.
 */
#include <string.h>

#include "harness/check.h"
#include "harness/standalone/file_verdict.h"
#include "src/base/each.h"

static void add_output(struct result *result, char *output)
{
	g_auto(GStrv) lines = g_strsplit(g_strchomp(output), "\n", -1);
	const char *gap = NULL;

	/* The reason is the last line with a verdict, which is the worst. */
	list_for_each(line, lines) {
		const char *words = strstr(*line, "   ");

		if (words && g_regex_match_simple("^(FAIL|SKIP) ", *line, G_REGEX_RAW, 0))
			result_set(result, result->verdict, "%s", words + strspn(words, " "));
		if (result->verdict == VERDICT_SKIP && g_str_has_prefix(*line, "gap: ") && !gap)
			gap = *line + strlen("gap: ");
		if (result->verdict == VERDICT_FAIL)
			result_add_detail(result, "%s", *line);
	}
	if (gap)
		result_set(result, VERDICT_SKIP, "too little of the trace can be judged: %s", gap);
}

static bool judge(const struct check_context *context, const GPtrArray *possible,
		  struct result *result, GError **error)
{
	const struct recording *recording = context->recording;
	g_autofree char *path = g_build_filename(recording->folder, RECORDING_FILE, NULL),
			*symfs = recording->has_symfs ? g_build_filename(recording->folder,
									 RECORDING_SYMFS, NULL) :
							NULL,
			*output = NULL, *names = NULL;
	g_autoptr(FileChecks) file = file_checks_run(path, error);
	g_autoptr(GPtrArray) shown = g_ptr_array_new();
	enum status status;
	size_t size;
	FILE *out;

	if (!file)
		return false;
	out = open_memstream(&output, &size);
	status = file_verdict(out, file, (struct code_paths){ symfs }, context->perf, possible,
			      shown, error);
	fclose(out);
	if (status == STATUS_ERROR)
		return false;
	result->verdict = status == STATUS_FAILED ? VERDICT_FAIL :
			  status == STATUS_GREEN  ? VERDICT_PASS :
						    VERDICT_SKIP;
	if (status == STATUS_FAILED)
		result->failure =
			strstr(output, "perf did not finish") ? FAILURE_ABNORMAL : FAILURE_WRONG;
	add_output(result, output);
	if (status == STATUS_GREEN && !file->trace_type)
		result_set(result, VERDICT_ERROR,
			   "%s has no trace, so perf was not asked; use the check 'text'",
			   context->c->settings.data);
	if (result->verdict != VERDICT_PASS || !shown->len)
		return true;
	names = defects_join(shown, ", ");
	result_set(result, VERDICT_XFAIL, "known defect: %s", names);
	ptr_array_for_each(const struct defect, defect, shown)
		g_ptr_array_add(result->defects, (void *)g_intern_string(defect->name));
	return true;
}

static const struct check decoding_check = {
	.name = "decoding",
	.truth = TRUTH_NONE,
	.judge = judge,
};

REGISTER(checks, decoding_check);
