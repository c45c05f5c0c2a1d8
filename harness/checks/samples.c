// SPDX-License-Identifier: GPL-2.0-only
/* `perf script` gives exactly the samples that the workload's account calls for. */

#include <linux/perf_event.h>

#include "harness/check.h"
#include "src/base/each.h"
#include "src/base/error.h"
#include "src/model/counting.h"
#include "src/model/sample_time.h"

static const struct setting settings[] = {
	{ "time", "", IN(time), .check = time_ranges_check_syntax },
	{ "reltime", "no", IN(reltime), .choices = NO_OR_YES },
	INJECT_SETTING,
	{ 0 },
};

static bool resolve(const struct check_context *context, struct time_range header,
		    struct quirks *quirks, struct time_ranges *ranges, GError **error)
{
	struct recording_times times = { .samples = context->recording->recorded->samples,
					 .first = header.start,
					 .last = header.end };

	return time_ranges_resolve(context->c->settings.time, &times, context->c->settings.reltime,
				   quirks, ranges, error);
}

/* Threads run side by side, so only the order within each is known. */
static void arrange(const struct recording *recording, GArray *events)
{
	counting_drop_unrelated(recording->account, recording->options, events);
	events_sort_by(events, FIELD_TID);
}

/* The workload bounds each time. If the file's is within those bounds, perf must show just that. */
static void narrow_times(const struct recording *recording, GArray *events)
{
	g_autoptr(GArray) recorded = g_array_copy(recording->recorded->samples);

	arrange(recording, recorded);
	for (guint i = 0; i < MIN(events->len, recorded->len); i++) {
		struct event *event = &g_array_index(events, struct event, i);
		const struct event *own = &g_array_index(recorded, struct event, i);

		if (!(event_wrong_fields(event, own) & FIELD_TIME)) {
			event->time = own->time;
			event->time_slack = 0;
		}
	}
}

static bool in_ranges(const struct event *event, const void *ranges)
{
	return event->kind != EVENT_SAMPLE || time_ranges_hold(ranges, event->time);
}

/* A recording without the samples that a time range names is judged whole, and fails on those. */
static struct time_ranges ranges_for(const struct check_context *context, struct time_range header,
				     struct quirks *quirks)
{
	struct time_ranges ranges;

	return resolve(context, header, quirks, &ranges, NULL) ? ranges : (struct time_ranges){ 0 };
}

/* Portions and relative times are reckoned from the header's times, so perf must refuse without. */
static void cut(const struct check_context *context, struct time_range header,
		struct quirks *quirks, GArray *events)
{
	struct time_ranges ranges = ranges_for(context, header, quirks);

	if (!header.end && (ranges.percent || context->c->settings.reltime)) {
		events_end_badly(events, "exit 234", "the header has no sample time");
		g_array_index(events, struct event, 0).pattern = "sample.time|boundary";
	}
	events_filter(events, in_ranges, &ranges);
}

static bool expect(const struct check_context *context, struct quirks *quirks, GArray *events,
		   GError **error)
{
	const struct recording *recording = context->recording;
	struct time_range header =
		sample_time_expect(recording->options, recording->recorded->samples, quirks);
	struct time_ranges ranges;

	if (!recording->options->per_thread &&
	    !(record_sample_type(recording->options) & PERF_SAMPLE_TIME))
		return set_error(
			error, "%s: without times, only the samples of --per-thread have an order",
			context->c->place);
	counting_expect(recording->account, recording->options, recording->space, quirks, events);
	arrange(recording, events);
	narrow_times(recording, events);
	if (recording->recorded->samples->len == events->len &&
	    !resolve(context, header, quirks, &ranges, error))
		return false;
	cut(context, header, quirks, events);
	return true;
}

static bool ask_perf(struct check_context *context, GArray *events, GError **error)
{
	const struct recording *recording = context->recording;
	struct quirks none = { 0 };
	struct time_ranges ranges = ranges_for(
		context,
		sample_time_expect(recording->options, recording->recorded->samples, &none), &none);
	g_autoptr(GStrvBuilder) args = g_strv_builder_new();

	if (*context->c->settings.inject &&
	    !context_inject(context, context->c->settings.inject, events, error))
		return false;
	if (events->len)
		return true;
	context_use_dlfilter(args);
	if (ranges.count)
		g_strv_builder_add_many(args, "--time", ranges.argument, NULL);
	if (context->c->settings.reltime)
		g_strv_builder_add(args, "--reltime");
	if (!context_ask(context, "script", args, &script_rows, events, error))
		return false;
	arrange(recording, events);
	return true;
}

static bool ask_reference(const struct check_context *context, GArray *events, GError **error)
{
	const struct recorded *recorded = context->recording->recorded;

	g_array_append_vals(events, recorded->samples->data, recorded->samples->len);
	arrange(context->recording, events);
	cut(context, recorded->sample_time, &(struct quirks){ 0 }, events);
	return true;
}

/* The samples of several threads come in any order, so they are only counted. */
static void give_evidence(const struct event *fact, struct evidence *evidence)
{
	const struct recording *recording = evidence->context->recording;
	g_autoptr(GArray) samples = events_new();

	if (!evidence->rerecords || recording->options->all_cpus ||
	    *evidence->context->c->settings.time)
		return;
	counting_expect(recording->account, recording->options, recording->space,
			&(struct quirks){ 0 }, samples);
	array_for_each(const struct event, sample, samples)
		if (g_str_equal(sample->text, counter_name(COUNTER_FAULT)))
			return;
	evidence_read(evidence, "script -F tid");
	g_string_append_printf(
		evidence->commands,
		"set -- $output\n[ $# = %u ] || finish 1 \"There are $# samples, not %u.\"\n",
		samples->len, samples->len);
}

static const struct check samples_check = {
	.name = "samples",
	.truth = TRUTH_ACCOUNT,
	.settings = (const struct setting *const[]){ settings, NULL },
	.needs = DLFILTER_NEEDS,
	.expect = expect,
	.ask_perf = ask_perf,
	.ask_reference = ask_reference,
	.lists_samples = true,
	.give_evidence = give_evidence,
};
REGISTER(checks, samples_check);
