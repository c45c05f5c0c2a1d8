// SPDX-License-Identifier: GPL-2.0-only
/* `perf report` counts the right number of samples for each function. */
#include <inttypes.h>

#include "harness/check.h"
#include "src/base/each.h"
#include "src/base/error.h"
#include "src/model/counting.h"

static gboolean add_total(void *symbol, void *count, void *facts)
{
	events_add_fact(facts, "%zu samples in %s", GPOINTER_TO_SIZE(count), (const char *)symbol);
	return FALSE;
}

/* A row of perf's stands for as many samples as it says. */
static void sum_up(const GArray *samples, bool rows, GArray *facts)
{
	g_autoptr(GTree) totals = g_tree_new((GCompareFunc)g_strcmp0);

	array_for_each(const struct event, sample, samples) {
		char *symbol = (char *)(sample->symbol ?: "no function");

		if (sample->kind == EVENT_SAMPLE || sample->kind == EVENT_INSTRUCTION)
			g_tree_insert(
				totals, symbol,
				GSIZE_TO_POINTER(GPOINTER_TO_SIZE(g_tree_lookup(totals, symbol)) +
						 (rows ? sample->count : 1)));
		else if (rows || sample->kind != EVENT_ERROR)
			events_add(facts, sample);
	}
	g_tree_foreach(totals, add_total, facts);
}

static bool expect(const struct check_context *context, struct quirks *quirks, GArray *events,
		   GError **error)
{
	const struct recording *recording = context->recording;
	g_autoptr(GArray) samples = events_new();

	counting_expect(recording->account, recording->options, recording->space, quirks, samples);
	sum_up(samples, false, events);
	return true;
}

static bool ask_perf(struct check_context *context, GArray *events, GError **error)
{
	g_autoptr(GStrvBuilder) args = g_strv_builder_new();
	g_autoptr(GArray) rows = events_new();
	if (context->c->source->truth == TRUTH_RUN) {
		g_autofree char *itrace =
			g_strconcat("--itrace=", context->c->settings.itrace_text, NULL);

		g_strv_builder_add(args, itrace);
	}
	if (context->c->settings.branch_mode)
		g_strv_builder_add_many(args, "-b", "--sort", "symbol_to", NULL);
	else
		g_strv_builder_add_many(args, "--sort", "symbol", NULL);
	g_strv_builder_add_many(args, "--stdio", "-n", "--no-group", NULL);
	if (!context_ask(context, "report", args, &report_rows, rows, error))
		return false;
	sum_up(rows, true, events);
	return true;
}

static bool ask_reference(const struct check_context *context, GArray *events, GError **error)
{
	sum_up(context->recording->recorded->samples, false, events);
	return true;
}

static void give_evidence(const struct event *fact, struct evidence *evidence)
{
	g_auto(GStrv) total = evidence_match(fact, "^(\\d+) samples in (\\S+)$");
	const struct record_options *options = evidence->context->recording->options;

	/* Several events have a table each. */
	if (!total || (options && options->counter_count > 1))
		return;
	evidence_read_again(evidence);
	evidence_demand(evidence, true, "%s [.] %s", total[1], total[2]);
}

static const struct check report_check = {
	.name = "report",
	.truth = TRUTH_ACCOUNT,
	.expect = expect,
	.ask_perf = ask_perf,
	.ask_reference = ask_reference,
	.give_evidence = give_evidence,
};
REGISTER(checks, report_check);

static bool parse_itrace(const char *text, struct case_settings *settings, GError **error)
{
	struct itrace *itrace = &settings->itrace;

	if (!itrace_parse(text, itrace, error))
		return false;
	settings->branch_mode = itrace->branches;
	return (itrace->instructions && itrace_has_only(itrace, "ieqsZ")) ||
	       (itrace->branches && itrace_has_any(itrace, "l") &&
		itrace_has_only(itrace, "bcrl")) ||
	       set_error(error, "takes instructions here, or branches with l");
}

static const struct setting trace_settings[] = {
	{ "itrace", NULL, IN(itrace_text), .parse = parse_itrace },
	{ 0 },
};

static bool expect_of_trace(const struct check_context *context, struct quirks *quirks,
			    GArray *events, GError **error)
{
	g_autoptr(GArray) samples = events_new();
	struct query query = { .itrace = context->c->settings.itrace };

	recording_expect(context->recording, &query, quirks, samples);
	/* With -b, each branch counts for the function that it goes to. */
	array_for_each(struct event, sample, samples)
		if (sample->kind == EVENT_BRANCH)
			*sample = (struct event){ EVENT_SAMPLE, .symbol = sample->target };
	/* Where `perf script` refuses a record, `perf report` shows nothing and exits with 0. */
	if (events_bad_end(samples) && g_str_has_prefix(events_bad_end(samples)->text, "exit"))
		return true;
	sum_up(samples, false, events);
	return true;
}

static const struct check trace_report_check = {
	.name = "report",
	.truth = TRUTH_RUN,
	.settings = (const struct setting *const[]){ trace_settings, NULL },
	.expect = expect_of_trace,
	.ask_perf = ask_perf,
	.give_evidence = give_evidence,
};
REGISTER(checks, trace_report_check);
