// SPDX-License-Identifier: GPL-2.0-only
#include "harness/cases/suite.h"
#include "harness/command.h"
#include "harness/explore/random_case.h"
#include "harness/home.h"
#include "harness/interrupt.h"
#include "harness/need.h"
#include "harness/resources.h"
#include "harness/run/artifacts.h"
#include "harness/run/comparison.h"
#include "reports/format.h"
#include "reports/progress.h"
#include "src/base/error.h"
#include "src/base/text.h"
#include "src/model/compare.h"

#define DEFAULT_SECONDS 60
#define MAX_SECONDS (7 * 86400)
#define PERF_SECONDS 10
#define SHRINK_SECONDS 120

/* A finding that is kept must not take the name of a fixed seed. */
#define FINDING "found"

struct explorer {
	struct judge judge;
	struct run_env env;
	struct needs *needs;
	const char *out;
	const char *unmet; /* what the latest valid case lacked; or NULL */
	unsigned int verdicts[VERDICT_COUNT];

	const char *difference; /* the kind that the latest case showed */

	/* What a shrunk case must still get and show. */
	enum verdict found;
	const char *found_difference;
	gint64 deadline;
};

static bool has_time(const struct explorer *explorer)
{
	return g_get_monotonic_time() < explorer->deadline &&
	       !interrupt_pending(explorer->env.perf->cancel_fd);
}

static void allow_seconds(struct explorer *explorer, double seconds)
{
	explorer->deadline = g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC);
}

/* What stays the same when a case is cut down: the blame, and the kind of the first difference. */
static const char *fault_of(const struct case_outcome *outcome)
{
	const struct comparison *comparison = outcome->comparison;
	g_autofree char *fault = NULL;

	if (!verdict_is_red(outcome->result->verdict))
		return NULL;
	fault = g_strconcat(
		outcome->result->reason,
		comparison && comparison->match.expected ?
			streams_difference_kind(comparison->match.expected, comparison->got) :
			NULL,
		NULL);
	return g_intern_string(fault);
}

static void keep(const struct explorer *explorer, const struct random_case *drawn,
		 struct case_outcome *outcome)
{
	g_autoptr(Reproducer) reproducer = reproducer_new(outcome, explorer->env.perf);
	g_autofree char *text = random_case_text(drawn, FINDING);
	g_autoptr(GError) error = NULL;

	folder_files_add(reproducer->files, RANDOM_CASE_TOPIC ".yaml", text, 0666);
	artifacts_discard(explorer->out, outcome->result->name);
	if (!artifacts_keep(explorer->out, reproducer, &error))
		result_add_detail(outcome->result, "its files could not be kept: %s",
				  error->message);
}

/* A case that is not valid, cannot run here or asks for no sample at all is a skip. */
static struct result *try_case(struct explorer *explorer, const struct random_case *drawn,
			       bool keeping)
{
	g_autoptr(TestCase) c = random_case_expand(drawn);
	struct recording *recording = NULL;
	g_autoptr(CaseOutcome) outcome = NULL;
	g_autoptr(GError) error = NULL;

	if (!c || (explorer->unmet = needs_unmet(explorer->needs, c)))
		return result_new("", drawn->source);
	recording = recording_new(cache_folder(explorer->env.cache), &error);
	if (recording && c->source->record(c, &explorer->env, recording, &error)) {
		outcome = judge_case(&explorer->judge, c, recording);
	} else {
		outcome = case_outcome_new(c);
		result_set(outcome->result, VERDICT_ERROR, "%s", error->message);
	}
	if (outcome->expects_nothing || interrupt_pending(explorer->env.perf->cancel_fd))
		outcome->result->verdict = VERDICT_SKIP;
	explorer->difference = fault_of(outcome);
	if (keeping && !error)
		keep(explorer, drawn, outcome);
	g_clear_pointer(&recording, recording_free);
	return g_steal_pointer(&outcome->result);
}

static bool still_shows(const struct random_case *drawn, void *data)
{
	struct explorer *explorer = data;
	g_autoptr(Result) result = has_time(explorer) ? try_case(explorer, drawn, false) : NULL;

	return result && result->verdict == explorer->found &&
	       explorer->difference == explorer->found_difference;
}

static void report_finding(struct explorer *explorer, struct random_case *drawn,
			   const struct result *first)
{
	g_autoptr(Result) last = NULL;
	g_autofree char *text = NULL;

	progress_show("seed %u shows a difference; shrinking it", drawn->seed);
	explorer->found = first->verdict;
	explorer->found_difference = explorer->difference;
	allow_seconds(explorer, SHRINK_SECONDS);
	random_case_shrink(drawn, still_shows, explorer);
	last = try_case(explorer, drawn, true);
	text = random_case_text(drawn, FINDING);
	progress_clear();
	console_format.add(stdout, 1, verdict_is_red(last->verdict) ? last : first);
	printf("\nThe smallest case found, for a file in a cases folder:\n\n%s", text);
}

static enum status explore(struct explorer *explorer, unsigned int first)
{
	const unsigned int *verdicts = explorer->verdicts;
	unsigned int seed = first, ran;

	do {
		g_autoptr(RandomCase) drawn = random_case_draw(seed++);
		g_autoptr(Result) result = try_case(explorer, drawn, false);

		explorer->verdicts[result->verdict]++;
		progress_show("seed %u", drawn->seed);
		if (verdict_is_red(result->verdict))
			report_finding(explorer, drawn, result);
	} while (!explorer->found && has_time(explorer));
	progress_clear();
	ran = seed - first - verdicts[VERDICT_SKIP];
	printf("\nSeeds %u to %u: %u case%s ran, %u showed known defects, %u a difference that nothing explains.\n",
	       first, seed - 1, ran, ran == 1 ? "" : "s", verdicts[VERDICT_XFAIL],
	       explorer->found ? 1 : 0);
	if (!ran && explorer->unmet)
		printf("The last one %s\n", explorer->unmet);
	if (explorer->found)
		return explorer->found == VERDICT_FAIL ? STATUS_FAILED : STATUS_ERROR;
	return ran ? STATUS_GREEN : STATUS_NOTHING_RAN;
}

static enum status set_out(const char *program, const char *out, unsigned int seed, double seconds,
			   int cancel_fd, GError **error)
{
	g_autoptr(Suite) suite = suite_load(NULL, false, error);
	g_autoptr(Perf) perf = suite ? perf_open(program, PERF_SECONDS, cancel_fd, error) : NULL;
	struct explorer explorer = { .env.perf = perf, .out = out };
	g_autoptr(Needs) needs = needs_new(&explorer.env);
	g_autoptr(Cache) cache = NULL;
	g_autofree char *path = NULL;
	enum status status;

	if (!perf || !artifacts_open(out, error) || !(cache = cache_new(error)))
		return STATUS_ERROR;
	explorer.env.cache = cache;
	explorer.needs = needs;
	explorer.judge = (struct judge){ perf, suite->goldens };
	path = text_printable(perf->path);
	printf("perf %s (%s), from seed %u\n", perf->version_text, path, seed);
	fflush(stdout);
	allow_seconds(&explorer, seconds);
	status = explore(&explorer, seed);
	fflush(stdout);
	return status;
}

static enum status run(const struct command *command, char **argv, GError **error)
{
	gint64 seed = g_random_int_range(0, G_MAXINT);
	double seconds = DEFAULT_SECONDS;
	g_autofree char *perf = NULL, *out = NULL;
	g_auto(GStrv) operands = NULL;
	const GOptionEntry entries[] = {
		OPTION("perf", FILENAME, &perf, "The perf to test (default: the one in PATH)",
		       "PATH"),
		OPTION("seed", INT64, &seed,
		       "The first of the seeds that are tried in turn (default: any)", "N"),
		OPTION("seconds", DOUBLE, &seconds,
		       "How long to search; 0 tries one seed (default: " G_STRINGIFY(
			       DEFAULT_SECONDS) ")",
		       "N"),
		OPTION("out", FILENAME, &out, "Where the files of a finding go (default: out)",
		       "DIR"),
		{ 0 },
	};
	enum status status;
	int cancel_fd;

	if (!command_parse(command, entries, argv, &operands, error) ||
	    !constraints_met(
		    (const struct constraint[]){ { operands, "explore takes only options" },
						 { seed < 0 || seed > G_MAXINT,
						   "--seed takes a number from 0 to 2147483647" },
						 { !(seconds >= 0 && seconds <= MAX_SECONDS),
						   "--seconds takes a number from 0 to 604800" },
						 { 0 } },
		    error) ||
	    !home_is_complete(error) || !resources_claim(&(int){ 1 }, error))
		return STATUS_ERROR;
	cancel_fd = interrupt_hold();
	status = set_out(perf ?: "perf", out ?: "out", (unsigned int)seed, seconds, cancel_fd,
			 error);
	interrupt_release(cancel_fd);
	return status;
}

const struct command explore_command = {
	"explore", "", "Try random programs and options on a perf, and shrink what goes wrong.",
	"perfvet explore --perf ./perf\n"
	"perfvet explore --seed 1 --seconds 600",
	run
};
