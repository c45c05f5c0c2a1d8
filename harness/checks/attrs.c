// SPDX-License-Identifier: GPL-2.0-only
/* The recorded events are the ones asked for, with the fields that the options promise. */
#include <linux/perf_event.h>

#include <string.h>

#include "harness/check.h"
#include "src/base/each.h"

#define READ_TIMES (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)

static void describe(GArray *facts, enum counter counter, uint64_t type, uint64_t read_format)
{
	static const struct {
		uint64_t bit;
		const char *name;
	} bits[] = {
		{ PERF_SAMPLE_IP, "IP" },	  { PERF_SAMPLE_TID, "TID" },
		{ PERF_SAMPLE_TIME, "TIME" },	  { PERF_SAMPLE_ADDR, "ADDR" },
		{ PERF_SAMPLE_READ, "READ" },	  { PERF_SAMPLE_CPU, "CPU" },
		{ PERF_SAMPLE_PERIOD, "PERIOD" }, { PERF_SAMPLE_RAW, "RAW" },
	};
	g_autoptr(GString) text = g_string_new(NULL);

	table_for_each(bit, bits)
		if (type & bit->bit)
			g_string_append_printf(text, " %s", bit->name);
	events_add_fact(facts, "event '%s' samples%s%s%s", counter_name(counter), text->str,
			read_format & PERF_FORMAT_TOTAL_TIME_ENABLED ? ", time enabled" : "",
			read_format & PERF_FORMAT_TOTAL_TIME_RUNNING ? ", time running" : "");
}

static void describe_switching(GArray *facts, unsigned int events)
{
	events_add_fact(facts, "events that record context switches: %u", events);
}

static bool expect(const struct check_context *context, struct quirks *quirks, GArray *events,
		   GError **error)
{
	const struct record_options *options = context->recording->options;

	for (unsigned int i = 0; i < options->counter_count; i++)
		if (options->counters[i] != COUNTER_DUMMY)
			describe(events, options->counters[i], record_sample_type(options),
				 options->running_time ? READ_TIMES : 0);
	describe_switching(events, !!options->switch_events);
	return true;
}

/* perf may add dummy events and fields of its own accord, but raw data only when asked. */
static void sum_up(const struct record_options *options, const GArray *attrs, GArray *facts)
{
	uint64_t promised = record_sample_type(options) | PERF_SAMPLE_RAW;
	unsigned int switching = 0;

	array_for_each(const struct perf_event_attr, attr, attrs) {
		enum counter counter = counter_of_attr(attr->type, attr->config, attr->bp_type);

		if (counter != COUNTER_DUMMY)
			describe(facts, counter, attr->sample_type & promised,
				 options->running_time ? attr->read_format : 0);
		switching += attr->context_switch;
	}
	describe_switching(facts, switching);
}

static bool ask_perf(struct check_context *context, GArray *events, GError **error)
{
	g_autoptr(GArray) attrs = g_array_new(FALSE, FALSE, sizeof(struct perf_event_attr));
	g_autoptr(GStrvBuilder) args = g_strv_builder_new();

	g_strv_builder_add(args, "-v");
	if (!context_ask(context, "evlist", args, &event_list, events, error))
		return false;
	if (!events->len) {
		read_evlist(context->child->out->str, attrs);
		sum_up(context->recording->options, attrs, events);
	}
	return true;
}

static bool ask_reference(const struct check_context *context, GArray *events, GError **error)
{
	sum_up(context->recording->options, context->recording->recorded->attrs, events);
	return true;
}

static void give_evidence(const struct event *fact, struct evidence *evidence)
{
	g_auto(GStrv) bits = evidence_match(
			      fact, " samples([A-Z ]*)(, time enabled)?(, time running)?()"),
		      switching = evidence_match(fact, "context switches: (\\d+)");

	evidence_read_again(evidence);
	if (switching)
		evidence_demand(evidence, *switching[1] != '0', "context_switch: 1");
	if (!bits)
		return;
	evidence_demand(evidence, true, "sample_type:%s%s%s", bits[1],
			*bits[2] ? " TOTAL_TIME_ENABLED" : "",
			*bits[3] ? " TOTAL_TIME_RUNNING" : "");
	if (!strstr(bits[1], "RAW"))
		evidence_demand(evidence, false, "sample_type: RAW");
}

static const struct check attrs_check = {
	.name = "attrs",
	.truth = TRUTH_ACCOUNT,
	.expect = expect,
	.ask_perf = ask_perf,
	.ask_reference = ask_reference,
	.give_evidence = give_evidence,
};
REGISTER(checks, attrs_check);
