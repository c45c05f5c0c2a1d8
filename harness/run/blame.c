// SPDX-License-Identifier: GPL-2.0-only
#include "harness/run/blame.h"

#include <string.h>

#include "decoders/file_checks/file_checks.h"
#include "harness/recording/capture.h"
#include "harness/run/symptom.h"
#include "harness/run/verdict.h"
#include "src/base/each.h"
#include "src/base/text.h"
#include "src/model/compare.h"

void blame_flaws(const struct recording *recording, struct result *result)
{
	g_autofree char *path = g_build_filename(recording->folder, RECORDING_FILE, NULL);
	g_autoptr(FileChecks) file = file_checks_run(path, NULL);

	if (!file || !file->flaws->len)
		return;
	if (!strstr(result->reason, ": " RECORDING_WRONG))
		result_set(result, VERDICT_FAIL, RECORDING_WRONG " (the file contradicts itself)");
	ptr_array_for_each(const char, flaw, file->flaws)
		result_add_detail(result, "flaw: %s", flaw);
}

void blame_troubles(const struct comparison *comparison, struct result *result)
{
	const struct capture *capture = comparison->context.recording->capture;

	if (!capture || !capture->troubles->len || !comparison->check->ask_perf ||
	    result->verdict != VERDICT_FAIL)
		return;
	result->failure = MAX(result->failure, FAILURE_WRONG);
	result_set(result, VERDICT_FAIL, RECORDING_WRONG " (by %s)",
		   comparison->context.recording->audit.witness);
	ptr_array_for_each(const char, trouble, capture->troubles)
		result_add_detail(result, "%s", trouble);
}

void blame_recorder(const struct judge *judge, struct case_outcome *outcome)
{
	static const char *const names[] = { "attrs", "sample-time" };
	const struct test_case *c = outcome->c;

	table_for_each(name, names) {
		const struct check *check = check_named(*name, c->source, NULL);
		g_autoptr(Comparison) comparison = NULL;
		g_auto(GStrv) difference = NULL;

		if (!check || !outcome->comparison || check == outcome->comparison->check ||
		    (check->validate && !check->validate(c, NULL)))
			continue;
		comparison = comparison_new(judge, c, outcome->recording, check);
		if (!comparison_make(comparison, &(struct expectation){ check }, NULL) ||
		    comparison->match.matches || (check->ask_perf && !comparison->audit.difference))
			continue;
		if (outcome->result->verdict == VERDICT_ERROR) {
			result_set(outcome->result, VERDICT_FAIL, RECORDING_WRONG " (by %s)",
				   comparison->audit.witness);
			outcome->result->failure = FAILURE_WRONG;
			outcome->result->symptom = symptom_of(c, outcome->result, comparison->got);
		}
		difference = streams_explain(comparison->match.expected, comparison->got);
		result_add_detail(outcome->result,
				  "perf record is at fault, by the check '%s':", *name);
		list_for_each(line, difference)
			result_add_detail(outcome->result, "%s", *line);
		comparison_free(outcome->comparison);
		outcome->comparison = g_steal_pointer(&comparison);
		return;
	}
}

#define CONSOLE_LINES 40

void blame_quote_console(const struct recording *recording, struct result *result)
{
	const char *own = recording->guest_log.console;
	g_auto(GStrv) lines = g_strsplit(own && *own		      ? own :
					 recording->boot_log->console ?:
									"",
					 "\n", -1);
	guint count = g_strv_length(lines);

	for (guint i = count - MIN(count, CONSOLE_LINES); i < count; i++)
		if (*g_strchomp(lines[i]))
			g_ptr_array_add(result->console, text_printable(lines[i]));
}
