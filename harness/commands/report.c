// SPDX-License-Identifier: GPL-2.0-only
#include "harness/run/conclusion.h"
#include "harness/run/evidence.h"
#include "reports/baseline.h"
#include "reports/format.h"
#include "reports/merge.h"
#include "src/base/each.h"
#include "src/base/error.h"

#define MAX_INPUTS 2000

static void print_run(const struct format *format, const struct results *results)
{
	unsigned int number = 0;

	format->begin(stdout, results);
	ptr_array_for_each(const struct result, result, results->cases)
		format->add(stdout, ++number, result);
	format->end(stdout, results);
}

static void compare(const struct baseline *baseline, struct results *results)
{
	results->baseline = baseline_describe(baseline);
	ptr_array_for_each(struct result, result, results->cases)
		baseline_compare(baseline, result);
}

/* A failure outweighs an error, and that a run in which nothing ran. */
static enum status graver(enum status a, enum status b)
{
	return a == STATUS_FAILED || b == STATUS_FAILED ? STATUS_FAILED : MAX(a, b);
}

static enum status conclude(const GPtrArray *runs, const struct format *format,
			    char *const *required, GError **error)
{
	enum status status = STATUS_GREEN;

	ptr_array_for_each(const struct results, results, runs) {
		if (runs->len > 1)
			printf("%s%s\n", results == runs->pdata[0] ? "" : "\n",
			       results_describe(results));
		print_run(format, results);
		status =
			graver(status, conclusion_status(results, required, *error ? NULL : error));
	}
	return status;
}

static enum status report(const struct command *command, char **argv, GError **error)
{
	g_autofree char *out = NULL, *format_name = NULL, *baseline_path = NULL,
			*formats = format_help();
	g_auto(GStrv) paths = NULL, required = NULL;
	g_autoptr(Baseline) baseline = NULL;
	g_autoptr(GPtrArray) runs = NULL;
	const struct format *format;
	const GOptionEntry entries[] = {
		OPTION("out", FILENAME, &out, "Where the reports go", "DIR"),
		OPTION("format", STRING, &format_name, formats, "FORMAT"),
		OPTION("baseline", FILENAME, &baseline_path,
		       "Fail only for what is worse than in these results", "FILE"),
		OPTION("require", STRING_ARRAY, &required,
		       "Fail unless a case ran whose source starts with SOURCE", "SOURCE"),
		{ 0 },
	};

	if (!command_parse(command, entries, argv, &paths, error) ||
	    !withstands(
		    (const struct objection[]){
			    { !paths,
			      "report needs the folder or the results.json of at least one run" },
			    { paths && g_strv_length(paths) > MAX_INPUTS,
			      "report takes at most " G_STRINGIFY(MAX_INPUTS) " results" },
			    { !out, "report needs --out DIR" },
			    { 0 } },
		    error) ||
	    !(format = format_named(format_name ?: "console", error)) ||
	    (baseline_path && !(baseline = baseline_load(baseline_path, error))) ||
	    !(runs = merge_runs(paths, error)))
		return STATUS_ERROR;
	if (runs->len > 1 && format != &console_format) {
		set_error(error, "these are %u runs, and --format %s can show only one", runs->len,
			  format->name);
		return STATUS_ERROR;
	}
	ptr_array_for_each(struct results, results, runs)
		if (baseline)
			compare(baseline, results);
	if (!evidence_open(out, error) || !conclusion_write(out, runs, error))
		return STATUS_ERROR;
	return conclude(runs, format, required, error);
}

const struct command report_command = {
	"report", "DIR...", "Join shards, or set runs side by side, and write the reports anew.",
	"perfvet report shard-* --out all\n"
	"perfvet report perf-6.1 perf-6.12 --out both",
	report
};
