// SPDX-License-Identifier: GPL-2.0-only
/* The header's first and last sample time are the samples' own, and `perf report` prints them. */
#include "src/model/sample_time.h"
#include "harness/check.h"

static bool expect(const struct check_context *context, struct quirks *quirks, GArray *events,
		   GError **error)
{
	sample_time_facts(sample_time_expect(context->recording->options,
					     context->recording->recorded->samples, quirks),
			  events);
	return true;
}

static bool ask_perf(struct check_context *context, GArray *events, GError **error)
{
	g_autoptr(GStrvBuilder) args = g_strv_builder_new();

	g_strv_builder_add(args, "--header-only");
	return context_ask(context, "report", args, &header_times, events, error);
}

static bool ask_reference(const struct check_context *context, GArray *events, GError **error)
{
	sample_time_facts(context->recording->recorded->sample_time, events);
	return true;
}

#define NO_TIME "0.000000"

/* A new recording has times of its own, which its samples tell. */
#define SAMPLES_OWN_TIMES                             \
	"some_line \"first sample : ${first##* }\"\n" \
	"some_line \"last sample : ${last##*[!0-9.]}\"\n"

static void give_evidence(const struct event *fact, struct evidence *evidence)
{
	g_auto(GStrv) time = evidence_match(fact, "^time of (\\w+) sample: (.*)"),
		      duration = evidence_match(fact, "^sample duration: (.*)");
	bool own_times = evidence->rerecords && time && !g_str_equal(time[2], NO_TIME);

	if (own_times) {
		evidence_read(evidence, "script -F time");
		g_string_append(evidence->commands, "first=${output%%:*} last=${output%:*}\n");
	}
	evidence_read_again(evidence);
	if (own_times)
		g_string_append(evidence->commands, SAMPLES_OWN_TIMES);
	else if (time)
		evidence_demand(evidence, true, "%s sample : %s", time[1], time[2]);
	else if (duration && !evidence->rerecords)
		evidence_demand(evidence, true, "sample duration : %s", duration[1]);
}

static const struct check sample_time_check = {
	.name = "sample-time",
	.truth = TRUTH_ACCOUNT,
	.of_header = true,
	.expect = expect,
	.ask_perf = ask_perf,
	.ask_reference = ask_reference,
	.give_evidence = give_evidence,
};
REGISTER(checks, sample_time_check);
