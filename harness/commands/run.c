// SPDX-License-Identifier: GPL-2.0-only
#include "harness/cases/known.h"
#include "harness/cases/shard.h"
#include "harness/cases/suite.h"
#include "harness/guest/kernel_image.h"
#include "harness/home.h"
#include "harness/interrupt.h"
#include "harness/recording/guest_board.h"
#include "harness/recording/kit.h"
#include "harness/resources.h"
#include "harness/run/artifacts.h"
#include "harness/run/conclusion.h"
#include "harness/run/defect_cases.h"
#include "harness/run/provenance.h"
#include "harness/run/report_files.h"
#include "harness/run/run_options.h"
#include "harness/run/scheduler.h"
#include "harness/run/setup.h"
#include "harness/sanitizer.h"
#include "reports/format.h"
#include "reports/progress.h"
#include "src/base/each.h"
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

	result_set_again(result, results, reporter->options->baseline);
	g_ptr_array_add(results->cases, result);
	progress_clear();
	reporter->format->add(stdout, results->cases->len, result);
	fflush(stdout);
	progress_show("[%u/%u] %u failed  %s", results->cases->len, results->planned,
		      results_count(results, NULL, VERDICT_FAIL), result->name);
}

/* Leaves in @schedule the cases of this shard. The first shard answers for the @vanished ones. */
static struct results *plan(const struct run_options *options, const struct schedule *schedule,
			    GPtrArray *vanished)
{
	GPtrArray *cases = schedule->cases;
	g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
	struct results *results = provenance_results(schedule->env);

	results->label = results_text(options->label);
	results->shard = options->shard;
	results->selected = run_options_selection(options);
	results->options = run_options_again(options);
	results->baseline = baseline_describe(schedule->baseline);
	list_for_each(source, options->required)
		results_require(results, *source);
	ptr_array_for_each(const struct test_case, c, cases)
		g_hash_table_add(names, c->name);
	if (results->shard.index <= 1)
		baseline_list_vanished(schedule->baseline, results, names, vanished);
	if (results->shard.count)
		setup_describe(options, schedule->env, schedule->judge->known, cases,
			       results->setup);
	shard_select(&results->shard, cases);
	results->planned = cases->len + vanished->len;
	return results;
}

static enum status run_cases(const struct run_options *options, const struct format *format,
			     struct schedule *schedule, GError **error)
{
	g_autoptr(GPtrArray) runs = g_ptr_array_new(), vanished = g_ptr_array_new();
	g_autoptr(Results) results = plan(options, schedule, vanished);
	struct reporter reporter = { options, format, results };
	gint64 start = g_get_monotonic_time();

	schedule->results = results;
	schedule->deliver = report;
	schedule->data = &reporter;
	format->begin(stdout, results);
	fflush(stdout);
	ptr_array_for_each(struct result, result, vanished)
		report(result, &reporter);
	if (!schedule_run(schedule, &results->stopped, error))
		return STATUS_ERROR;
	results->seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
	provenance_note_allowed(results, schedule->env->perf);
	known_note_unneeded(schedule->judge->known, results);
	conclusion_check_required(results);
	progress_clear();
	format->end(stdout, results);
	fflush(stdout);
	g_ptr_array_add(runs, results);
	if (!report_files_write(options->out, runs, error) ||
	    !goldens_save(schedule->judge->goldens, error))
		return STATUS_ERROR;
	return options->bisect ? conclusion_bisect_status(results, options->patterns, error) :
				 conclusion_status(results, error);
}

/* A kit's run is of all the hardware cases that it was made for. */
static GPtrArray *select_cases(const struct run_options *options, const struct suite *suite,
			       const struct kit *kit, struct selection selection,
			       GPtrArray *defects, GError **error)
{
	g_auto(GStrv) patterns = defect_cases_examples(options->patterns, defects, error);
	g_autoptr(GPtrArray) cases = NULL;

	selection.patterns = patterns;
	cases = patterns ? suite_select(suite, selection, error) : NULL;
	if (!cases)
		return NULL;
	for (guint i = kit ? cases->len : 0; i--;)
		if (!kit_suits(cases->pdata[i], kit->board.arch))
			g_ptr_array_remove_index(cases, i);
	if (!cases->len) {
		set_error(error, "%s has none of the cases that match", options->from);
		return NULL;
	}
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
	g_autoptr(GPtrArray) cases = NULL, defects = g_ptr_array_new();
	g_autoptr(Known) known = NULL;
	g_autoptr(Baseline) baseline = NULL;
	g_autoptr(Needs) needs = NULL;
	g_autoptr(Perf) perf = NULL;
	g_autoptr(Kit) kit = NULL;
	g_autoptr(Cache) cache = NULL;
	g_autoptr(GuestBoard) guest = NULL;
	enum arch arch;
	struct selection selection = { NULL, options->full || options->from,
				       options->vm.kernel ? &arch : NULL };
	struct schedule schedule;
	struct run_env env;
	struct judge judge;

	if (!format ||
	    (options->baseline && !(baseline = baseline_load(options->baseline, error))) ||
	    (options->from && !(kit = kit_open(options->from, error))) ||
	    (options->vm.kernel && !kernel_image_arch(options->vm.kernel, &arch, error)))
		return STATUS_ERROR;
	cases = select_cases(options, suite, kit, selection, defects, error);
	if (!cases)
		return STATUS_NOTHING_RAN;
	perf = open_perf(options, cancel_fd, error);
	if (!perf ||
	    !(known = known_load(options->known, options->folders, suite->cases, perf->version_text,
				 error)) ||
	    !artifacts_open(options->out, error) || !(cache = cache_new(error)) ||
	    (options->vm.kernel &&
	     !(guest = guest_board_open(&options->vm, perf, cache_folder(cache),
					(unsigned int)options->jobs, error))))
		return STATUS_ERROR;
	env = (struct run_env){ perf, kit, cache, guest };
	needs = needs_new(&env);
	judge = (struct judge){ perf, suite->goldens, known,
				!options->strict ? NULL :
				defects->len	 ? defects :
						   defects_all() };
	schedule = (struct schedule){ cases,
				      &env,
				      &judge,
				      needs,
				      baseline,
				      options->out,
				      (unsigned int)options->jobs,
				      (unsigned int)options->repeat,
				      options->fail_fast };
	if (defects->len && !kit && !defect_cases_add(&schedule, suite, selection, defects, error))
		return STATUS_ERROR;
	return run_cases(options, format, &schedule, error);
}

static enum status run_with(struct run_options *options, GError **error)
{
	g_autoptr(Suite) suite = suite_load(options->folders, options->update, error);
	enum status status;
	int cancel_fd;

	if (!suite || !home_is_complete(error) || !resources_claim(&options->jobs, error))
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
	bool ready = run_options_parse(command, argv, &options, error) &&
		     report_files_keep_baseline(options.out, &options.baseline, error);
	enum status status = STATUS_ERROR;

	if (report_files_set_aside(options.out, ready ? error : NULL) && ready)
		status = run_with(&options, error);
	return status > STATUS_FAILED && g_strv_contains((const char *const *)argv, "--bisect") ?
		       STATUS_BISECT_SKIP :
		       status;
}

const struct command run_command = {
	"run", "[GLOB|DEFECT...]", "Run the default suite, or the cases that match, on a perf.",
	"perfvet run --perf ./perf\n"
	"perfvet run --full 'cbr.*'\n"
	"perfvet run --kernel arch/x86/boot/bzImage\n"
	"perfvet run --format tap --require live --baseline good/results.json",
	run
};
