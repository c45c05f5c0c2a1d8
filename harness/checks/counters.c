// SPDX-License-Identifier: GPL-2.0-only
/* Each sample holds its counter's value and the two times, from which the scaled count follows. */
#include <inttypes.h>

#include "harness/check.h"
#include "src/base/each.h"
#include "src/base/error.h"
#include "src/model/counting.h"

#define SOUND_TIMES "enabled for longer than before, and running all that time"

/* With an event for each CPU, a thread that moves would look like one that is multiplexed. */
static bool validate(const struct test_case *c, GError **error)
{
	return g_regex_match_simple("^(?=.*--per-thread)(?=.*-e \\w+(:S)?( |$))",
				    c->settings.record, 0, 0) ||
	       set_error(error, "the check 'counters' needs --per-thread and a single event");
}

static void describe(GArray *facts, const struct event *sample, uint64_t scaled, const char *times)
{
	if (!(sample->known & FIELD_COUNT))
		events_add_fact(facts, "a sample without its counter's value");
	else if (!times)
		events_add_fact(facts, "value %" PRIu64 ", without both times", sample->count);
	else
		events_add_fact(facts, "value %" PRIu64 ", scaled %" PRIu64 ", %s", sample->count,
				scaled, times);
}

static bool expect(const struct check_context *context, struct quirks *quirks, GArray *events,
		   GError **error)
{
	const struct recording *recording = context->recording;
	const struct record_options *options = recording->options;
	bool complete = options->read && options->running_time;
	bool by_raw = !complete && options->raw && !quirk_on(quirks, DEFECT(raw_without_times));
	g_autoptr(GArray) samples = events_new();

	counting_expect(recording->account, options, recording->space, quirks, samples);
	array_for_each(struct event, sample, samples) {
		sample->known |= options->read || by_raw ? FIELD_COUNT : 0;
		describe(events, sample, sample->count, complete || by_raw ? SOUND_TIMES : NULL);
	}
	return true;
}

static const char *judge_times(const struct event *sample, uint64_t least_enabled)
{
	if (~sample->known & (FIELD_ENABLED | FIELD_RUNNING))
		return NULL;
	if (sample->enabled < least_enabled)
		return "enabled for no longer than before";
	return sample->running == sample->enabled ? SOUND_TIMES :
						    "running for another time than enabled";
}

static void sum_up(const struct recording *recording, const GArray *samples, GArray *facts)
{
	uint64_t least_enabled = 1;

	array_for_each(const struct event, sample, samples) {
		if (sample->kind == EVENT_SAMPLE)
			describe(facts, sample,
				 counting_scale(sample->count, sample->enabled, sample->running),
				 judge_times(sample, least_enabled));
		else
			events_add(facts, sample);
		least_enabled = sample->enabled + !recording->clock_may_stall;
	}
}

static bool ask_perf(struct check_context *context, GArray *events, GError **error)
{
	g_autoptr(GStrvBuilder) args = g_strv_builder_new();
	g_autoptr(GArray) samples = events_new();

	g_strv_builder_add(args, "-D");
	if (!context_ask(context, "script", args, &dumped_counters, samples, error))
		return false;
	sum_up(context->recording, samples, events);
	return true;
}

static bool ask_reference(const struct check_context *context, GArray *events, GError **error)
{
	sum_up(context->recording, context->recording->recorded->samples, events);
	return true;
}

static void give_evidence(const struct event *fact, struct evidence *evidence)
{
	g_auto(GStrv) value = evidence_match(fact, "^value (\\d+), (scaled)?");

	if (!value)
		return;
	evidence_read_again(evidence);
	evidence_demand(evidence, true, "value %016" PRIx64,
			(uint64_t)g_ascii_strtoull(value[1], NULL, 10));
	if (!value[2])
		return;
	evidence_demand(evidence, true, "time enabled");
	evidence_demand(evidence, true, "time running");
}

static const struct check counters_check = {
	.name = "counters",
	.truth = TRUTH_ACCOUNT,
	.validate = validate,
	.expect = expect,
	.ask_perf = ask_perf,
	.ask_reference = ask_reference,
	.give_evidence = give_evidence,
};
REGISTER(checks, counters_check);
