// SPDX-License-Identifier: GPL-2.0-only
#include "harness/allowance.h"
#include "harness/cases/known.h"
#include "harness/cases/shard.h"
#include "harness/cases/suite.h"
#include "harness/home.h"
#include "harness/interrupt.h"
#include "harness/recording/kit.h"
#include "harness/run/conclusion.h"
#include "harness/run/evidence.h"
#include "harness/run/provenance.h"
#include "harness/run/run_options.h"
#include "harness/run/scheduler.h"
#include "harness/sanitizer.h"
#include "reports/format.h"
#include "reports/progress.h"
#include "src/base/error.h"

struct reporter {
	const struct run_options *options;
	const struct format *format;
	struct results *results;
};

static void report(struct result *result, void *data)
{
	const struct reporter *reporter = data;
	const struct results *results = reporter->results;

	if (verdict_is_red(result->verdict) || result->change == CHANGE_WORSE)
		result->again = run_options_repeat(reporter->options, result->name);
	g_ptr_array_add(results->cases, result);
	progress_clear();
	reporter->format->add(stdout, results->cases->len, result);
	fflush(stdout);
	progress_show("[%u/%u] %u failed  %s", results->cases->len, results->planned,
		      results_count(results, NULL, VERDICT_FAIL), result->name);
}

static enum status run_cases(const struct run_options *options, const struct format *format,
			     struct schedule *schedule, GError **error)
{
	g_autoptr(Results) results = provenance_results(schedule->rig);
	g_autoptr(GPtrArray) runs = g_ptr_array_new();
	gint64 start = g_get_monotonic_time();

	results->label = results_text(options->label);
	results->shard = options->shard;
	results->baseline = baseline_describe(schedule->baseline);
	results->planned = schedule->cases->len;
	schedule->deliver = report;
	schedule->data = &(struct reporter){ options, format, results };
	format->begin(stdout, results);
	fflush(stdout);
	if (!schedule_run(schedule, &results->stopped, error))
		return STATUS_ERROR;
	results->seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
	progress_clear();
	format->end(stdout, results);
	fflush(stdout);
	g_ptr_array_add(runs, results);
	if (!conclusion_write(options->out, runs, error) ||
	    !goldens_save(schedule->judge->goldens, error))
		return STATUS_ERROR;
	return conclusion_status(results, options->required, error);
}

/* A kit's run is of all the hardware cases that it was made for. */
static GPtrArray *select_cases(struct run_options *options, const struct suite *suite,
			       const struct kit *kit, GError **error)
{
	g_autoptr(GPtrArray) cases =
		suite_select(suite, options->patterns, options->full || kit, error);

	if (!cases)
		return NULL;
	for (guint i = kit ? cases->len : 0; i--;)
		if (!kit_suits(cases->pdata[i], kit->board.arch))
			g_ptr_array_remove_index(cases, i);
	if (!cases->len) {
		set_error(error, "%s has none of the cases that match", options->from);
		return NULL;
	}
	shard_select(&options->shard, cases);
	return g_steal_pointer(&cases);
}

static struct perf *open_perf(const struct run_options *options, int cancel_fd, GError **error)
{
	g_autoptr(Perf) perf =
		perf_open(options->perf ?: "perf", options->seconds, cancel_fd, error);

	if (!perf || (options->wrap && !(perf->wrapper = sanitizer_parse(options->wrap, error))))
		return NULL;
	if (options->perf_version)
		version_parse(options->perf_version, &perf->version);
	return g_steal_pointer(&perf);
}

static enum status run_suite(struct run_options *options, const struct suite *suite, int cancel_fd,
			     GError **error)
{
	const struct format *format = format_named(options->format ?: "console", error);
	g_autoptr(GPtrArray) cases = NULL, known = NULL;
	g_autoptr(Baseline) baseline = NULL;
	g_autoptr(Needs) needs = NULL;
	g_autoptr(Perf) perf = NULL;
	g_autoptr(Kit) kit = NULL;
	struct rig rig;
	struct judge judge;

	if (!format ||
	    (options->known && !(known = known_load(options->known, suite->cases, error))) ||
	    (options->baseline && !(baseline = baseline_load(options->baseline, error))) ||
	    (options->from && !(kit = kit_open(options->from, error))))
		return STATUS_ERROR;
	cases = select_cases(options, suite, kit, error);
	if (!cases)
		return STATUS_NOTHING_RAN;
	perf = open_perf(options, cancel_fd, error);
	if (!perf || !evidence_open(options->out, error))
		return STATUS_ERROR;
	rig = (struct rig){ perf, kit };
	needs = needs_new(&rig);
	judge = (struct judge){ perf, suite->goldens, suite->defects,
				defects_of(suite->defects, perf->version) };
	return run_cases(options, format,
			 &(struct schedule){ cases, &rig, &judge, needs, known, baseline,
					     options->out, (unsigned int)options->jobs,
					     (unsigned int)options->repeat, options->fail_fast },
			 error);
}

static enum status run_with(struct run_options *options, GError **error)
{
	g_autoptr(Suite) suite = suite_load(options->folders, options->update, error);
	enum status status;
	int cancel_fd;

	if (!suite || !home_is_complete(error) || !allowance_claim(&options->jobs, error))
		return STATUS_ERROR;
	cancel_fd = interrupt_hold();
	status = run_suite(options, suite, cancel_fd, error);
	interrupt_release(cancel_fd);
	return status;
}

/* `git bisect run` would take 4 or 99 for a bad commit. Bad usage leaves no option set,
 * so the words are searched. */
static enum status run(const struct command *command, char **argv, GError **error)
{
	g_auto(RunOptions) options = { 0 };
	enum status status = run_options_parse(command, argv, &options, error) ?
				     run_with(&options, error) :
				     STATUS_ERROR;

	return status > STATUS_FAILED && g_strv_contains((const char *const *)argv, "--bisect") ?
		       STATUS_BISECT_SKIP :
		       status;
}

const struct command run_command = {
	"run", "[GLOB...]", "Run the default suite, or the cases that match, on a perf.",
	"perfvet run --perf ./perf\n"
	"perfvet run --full 'cbr.*'\n"
	"perfvet run --format tap --require live --baseline good/results.json",
	run
};
