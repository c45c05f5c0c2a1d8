// SPDX-License-Identifier: GPL-2.0-only
#include "harness/run/run_options.h"

#include <sched.h>

#include "harness/cases/shard.h"
#include "harness/perf.h"
#include "reports/format.h"
#include "src/base/each.h"
#include "src/base/error.h"
#include "src/base/text.h"
#include "src/model/version.h"

#define MAX_SECONDS 86400
#define MAX_JOBS 256
#define MAX_REPEAT 1000

/* Each live case locks ring buffers, and this many fit into what any user may lock. */
#define MAX_DEFAULT_JOBS 6

void run_options_clear(struct run_options *options)
{
	g_strfreev(options->patterns);
	g_strfreev(options->folders);
	g_strfreev(options->required);
	g_free(options->perf);
	g_free(options->perf_version);
	g_free(options->out);
	g_free(options->format);
	g_free(options->known);
	g_free(options->from);
	g_free(options->baseline);
	g_free(options->label);
	g_free(options->wrap);
	vm_options_clear(&options->vm);
}

static int default_jobs(void)
{
	cpu_set_t allowed;

	return sched_getaffinity(0, sizeof(allowed), &allowed) ?
		       MAX_DEFAULT_JOBS :
		       MIN(CPU_COUNT(&allowed) + 1, MAX_DEFAULT_JOBS);
}

static bool check(const struct run_options *options, GError **error)
{
	if (options->jobs < 1 || options->jobs > MAX_JOBS)
		return set_error(error, "--jobs takes a number from 1 to %d", MAX_JOBS);
	if (options->repeat < 1 || options->repeat > MAX_REPEAT)
		return set_error(error, "--repeat takes a number from 1 to %d", MAX_REPEAT);
	if (!(options->seconds > 0 && options->seconds <= MAX_SECONDS))
		return set_error(error, "--timeout takes more than 0 seconds and at most %d",
				 MAX_SECONDS);
	if (options->from && options->vm.kernel)
		return set_error(error, "--from and --kernel exclude each other");
	if (!vm_options_check(&options->vm, error))
		return false;
	return !options->perf_version ||
	       version_parse(options->perf_version, &(struct version){ 0 }) ||
	       set_error(error, "--perf-version takes a version such as 6.12, not '%s'",
			 options->perf_version);
}

bool run_options_parse(const struct command *command, char **argv, struct run_options *options,
		       GError **error)
{
	g_autofree char *shard = NULL, *formats = format_help();
	const GOptionEntry entries[] = {
		OPTION("perf", FILENAME, &options->perf,
		       "The perf to test (default: the one in PATH)", "PATH"),
		OPTION("out", FILENAME, &options->out,
		       "Where the reports and the files of failed cases go (default: out)", "DIR"),
		OPTION("format", STRING, &options->format, formats, "FORMAT"),
		OPTION("label", FILENAME, &options->label, "A name for this run in reports",
		       "NAME"),
		OPTION("full", NONE, &options->full,
		       "Run every combination of options, and the slow cases", NULL),
		OPTION("jobs", INT, &options->jobs, "How many cases run at once", "N"),
		OPTION("shard", STRING, &shard, "Run only the Kth of N parts", "K/N"),
		OPTION("repeat", INT, &options->repeat, "Run each case N times; the worst counts",
		       "N"),
		OPTION("fail-fast", NONE, &options->fail_fast,
		       "Start no more cases after the first red one", NULL),
		OPTION("timeout", DOUBLE, &options->seconds,
		       "The time limit for each call of perf (default: " G_STRINGIFY(
			       PERF_DEFAULT_SECONDS) ")",
		       "SECONDS"),
		OPTION("require", STRING_ARRAY, &options->required,
		       "Fail unless half the cases ran of a source that starts with SOURCE",
		       "SOURCE"),
		OPTION("baseline", FILENAME, &options->baseline,
		       "Fail only for what is worse than in these results", "FILE"),
		OPTION("known", FILENAME, &options->known,
		       "What a patch changes on purpose: rules, defects and cases", "FILE"),
		OPTION("strict", NONE, &options->strict,
		       "Known defects fail, with their differences and files", NULL),
		OPTION("bisect", NONE, &options->bisect,
		       "Exit with 125 where nothing can be said, for git bisect run", NULL),
		OPTION("wrap", FILENAME, &options->wrap,
		       "Run perf inside a checker, and fail on its findings", "COMMAND"),
		OPTION("perf-version", STRING, &options->perf_version,
		       "Expect the defects of this version, whatever perf says it is", "V"),
		OPTION("cases", FILENAME_ARRAY, &options->folders,
		       "Add the cases, golden files and workloads in DIR", "DIR"),
		OPTION("from", FILENAME, &options->from,
		       "Judge the recordings of a kit that has come back from a board", "DIR"),
		VM_OPTIONS(&options->vm,
			   "Test this x86-64 or arm64 kernel: run the vm cases, in guests"),
		OPTION("update", NONE, &options->update,
		       "Write the golden files anew, from the truth", NULL),
		{ 0 },
	};
	bool parsed;

	options->jobs = default_jobs();
	options->repeat = 1;
	options->seconds = PERF_DEFAULT_SECONDS;
	parsed = command_parse(command, entries, argv, &options->patterns, error);
	options->out = options->out ?: command_find_out(argv, NULL) ?: g_strdup("out");
	return parsed && check(options, error) && shard_parse(shard, &options->shard, error);
}

static const char *join(GStrvBuilder *builder)
{
	g_auto(GStrv) words = g_strv_builder_end(builder);
	g_autofree char *text = text_shell_words((const char *const *)words);

	return results_text(text);
}

const char *run_options_selection(const struct run_options *options)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

	if (options->vm.kernel)
		g_strv_builder_add(builder, "--kernel");
	if (options->from || options->full)
		g_strv_builder_add(builder, options->from ? "--from" : "--full");
	list_for_each(pattern, options->patterns)
		g_strv_builder_add(builder, *pattern);
	return join(builder);
}

const char *run_options_again(const struct run_options *options)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_autofree char *repeat = g_strdup_printf("%d", options->repeat),
			*seconds = g_strdup_printf("%g", options->seconds),
			*cpus = g_strdup_printf("%d", options->vm.cpus);

	if (options->perf)
		g_strv_builder_add_many(builder, "--perf", options->perf, NULL);
	if (options->from)
		g_strv_builder_add_many(builder, "--from", options->from, NULL);
	if (options->vm.kernel)
		g_strv_builder_add_many(builder, "--kernel", options->vm.kernel, NULL);
	if (options->vm.modules)
		g_strv_builder_add_many(builder, "--modules", options->vm.modules, NULL);
	if (options->vm.append)
		g_strv_builder_add_many(builder, "--append", options->vm.append, NULL);
	if (options->vm.cpus)
		g_strv_builder_add_many(builder, "--cpus", cpus, NULL);
	if (options->vm.fault)
		g_strv_builder_add_many(builder, "--fault", options->vm.fault, NULL);
	if (options->vm.perf)
		g_strv_builder_add_many(builder, "--guest-perf", options->vm.perf, NULL);
	if (options->wrap)
		g_strv_builder_add_many(builder, "--wrap", options->wrap, NULL);
	if (options->repeat > 1)
		g_strv_builder_add_many(builder, "--repeat", repeat, NULL);
	if (options->seconds != PERF_DEFAULT_SECONDS)
		g_strv_builder_add_many(builder, "--timeout", seconds, NULL);
	if (options->strict)
		g_strv_builder_add(builder, "--strict");
	if (options->known)
		g_strv_builder_add_many(builder, "--known", options->known, NULL);
	if (options->perf_version)
		g_strv_builder_add_many(builder, "--perf-version", options->perf_version, NULL);
	list_for_each(folder, options->folders)
		g_strv_builder_add_many(builder, "--cases", *folder, NULL);
	return join(builder);
}
