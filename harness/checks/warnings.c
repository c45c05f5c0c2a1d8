// SPDX-License-Identifier: GPL-2.0-only
/* `perf script` warns of a trace's errors and of Intel PT in a pipe, and of nothing else in it. */
#include "decoders/output/messages.h"
#include "harness/check.h"
#include "src/base/each.h"

#define ITRACE "be"
#define ERRORS "trace error"
#define PIPE "\\bpipe|random file access"
#define OTHERS "^(?!.*(" ERRORS "|" PIPE ")).*(\\bPT\\b|Processor Trace|\\bETM|CoreSight|\\bAUX)"

static void describe(uint64_t errors, bool pipe, const char *others, GArray *facts)
{
	events_add_fact(facts, "a warning of %" G_GUINT64_FORMAT " errors", errors);
	events_add_fact(facts, "%s warning about pipes", pipe ? "a" : "no");
	events_add_fact(facts, "other warnings about the trace: %s", others ?: "none");
}

static bool expect(const struct check_context *context, struct quirks *quirks, GArray *events,
		   GError **error)
{
	const struct recording *recording = context->recording;
	g_autoptr(GArray) samples = events_new();
	struct query query = { 0 };
	uint64_t errors = 0;

	itrace_parse(ITRACE, &query.itrace, NULL);
	recording_expect(recording, &query, quirks, samples);
	array_for_each(const struct event, sample, samples)
		errors += sample->kind == EVENT_ERROR;
	if (events_bad_end(samples))
		events_add(events, events_bad_end(samples));
	else
		describe(errors, recording->piped && recording->protocol == &pt_protocol, NULL,
			 events);
	return true;
}

static bool ask_perf(struct check_context *context, GArray *events, GError **error)
{
	g_autofree char *errors = NULL, *pipe = NULL, *others = NULL;
	g_autoptr(GStrvBuilder) args = g_strv_builder_new();

	g_strv_builder_add(args, "--itrace=" ITRACE);
	if (!context_ask(context, "script", args, NULL, events, error))
		return false;
	errors = message_about(context->child->err->str, ERRORS);
	if (context->recording->protocol == &pt_protocol)
		pipe = message_about(context->child->err->str, PIPE);
	others = message_about(context->child->err->str, OTHERS);
	if (!events_bad_end(events))
		describe(errors ? g_ascii_strtoull(errors + strcspn(errors, "0123456789"), NULL,
						   10) :
				  0,
			 pipe, others, events);
	return true;
}

static const struct check warnings_check = {
	.name = "warnings",
	.truth = TRUTH_RUN,
	.expect = expect,
	.ask_perf = ask_perf,
};

REGISTER(checks, warnings_check);
