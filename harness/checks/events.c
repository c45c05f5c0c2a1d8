// SPDX-License-Identifier: GPL-2.0-only
/*
 * perf makes up an event for each kind of sample that it takes from a trace. That event has the
 * attributes of such a counter, the modifiers of the trace, and an id of its own.
 */
#include <linux/perf_event.h>

#include "decoders/output/raw_sample.h"
#include "harness/check.h"
#include "harness/checks/trace_settings.h"
#include "src/base/each.h"
#include "src/base/error.h"
#include "src/model/perf_format.h"

static bool validate(const struct test_case *c, GError **error)
{
	const struct case_settings *s = &c->settings;

	return trace_validate(c, error) &&
	       ((!s->machine.layout.sampled && !s->machine.layout.sched_switch &&
		 (!itrace_has_any(&s->itrace, "iy") || s->itrace.unit != PERIOD_NANOSECONDS)) ||
		set_error(error, "the events are checked alone, with periods in i or t"));
}

static struct perf_event_attr attr_for(const struct event *sample, const struct itrace *itrace)
{
	const char *packet = sample->text ?: event_class(sample);

	switch (sample->kind) {
	case EVENT_INSTRUCTION:
		return (struct perf_event_attr){ .config = PERF_COUNT_HW_INSTRUCTIONS,
						 .sample_period = itrace->period };
	case EVENT_CYCLES:
		return (struct perf_event_attr){ .config = PERF_COUNT_HW_CPU_CYCLES,
						 .sample_period = itrace->period };
	case EVENT_BRANCH:
		return (struct perf_event_attr){ .config = PERF_COUNT_HW_BRANCH_INSTRUCTIONS,
						 .sample_period = 1 };
	case EVENT_TRANSACTION:
		return (struct perf_event_attr){ .config = PERF_COUNT_HW_INSTRUCTIONS,
						 .sample_period = 1 };
	default:
		table_for_each(name, synth_event_names)
			if (g_str_equal(*name, packet))
				return (struct perf_event_attr){
					PERF_TYPE_SYNTH,
					.config = (uint64_t)(name - synth_event_names),
					.sample_period = 1
				};
		return (struct perf_event_attr){ 0 };
	}
}

static gboolean add_fact(void *text, void *unused, void *facts)
{
	events_add_fact(facts, "an event of %s", (const char *)text);
	return FALSE;
}

static GTree *texts_new(void)
{
	return g_tree_new_full((GCompareDataFunc)(void *)g_strcmp0, NULL, g_free, NULL);
}

static void describe(GTree *attrs, unsigned int ids, unsigned int pairs, unsigned int odd,
		     GArray *facts)
{
	g_tree_foreach(attrs, add_fact, facts);
	events_add_fact(facts, "%u ids, in %u pairs with an event", ids, pairs);
	events_add_fact(facts, "samples without an id, or with another stream id: %u", odd);
}

static bool expect(const struct check_context *context, struct quirks *quirks, GArray *events,
		   GError **error)
{
	const struct layout *layout = &context->recording->run.layout;
	g_autoptr(GArray) samples = events_new();
	g_autoptr(GTree) attrs = texts_new();
	struct query query;

	if (!trace_query(context, &query, quirks, error))
		return false;
	recording_expect(context->recording, &query, &(struct quirks){ 0 }, samples);
	array_for_each(const struct event, sample, samples) {
		struct perf_event_attr attr = attr_for(sample, &query.itrace);

		if (sample->kind != EVENT_ERROR)
			g_tree_insert(attrs,
				      g_strdup_printf(EVENT_ATTRS, attr.type, attr.config,
						      attr.sample_period,
						      (unsigned long long)PERF_FORMAT_ID, 1, "",
						      layout->kernel ? "" : "k", "h",
						      layout->modifier == MODIFIER_GUEST ? "H" : "",
						      layout->modifier == MODIFIER_HOST ? "G" : ""),
				      NULL);
	}
	describe(attrs, (guint)g_tree_nnodes(attrs), (guint)g_tree_nnodes(attrs), 0, events);
	return true;
}

static bool ask_perf(struct check_context *context, GArray *events, GError **error)
{
	g_autofree char *itrace = g_strconcat("--itrace=", context->c->settings.itrace_text, NULL);
	g_autoptr(GTree) attrs = texts_new(), ids = texts_new(), pairs = texts_new();
	g_autoptr(GStrvBuilder) args = g_strv_builder_new();
	g_auto(GStrv) lines = NULL;
	unsigned int odd = 0;

	context_use_dlfilter(args);
	g_strv_builder_add_many(args, "--dlarg", EVENTS_ARGUMENT, itrace, NULL);
	if (!context_ask(context, "script", args, NULL, events, error))
		return false;
	if (events_bad_end(events))
		return true;
	lines = g_strsplit(context->child->out->str, "\n", -1);
	list_for_each(line, lines) {
		g_auto(GStrv) words = g_strsplit(*line, " ", 4);

		if (**line != '@' || g_strv_length(words) < 4)
			continue;
		odd += g_str_equal(words[1], "0") || !g_str_equal(words[1], words[2]);
		g_tree_insert(ids, g_strdup(words[1]), NULL);
		g_tree_insert(attrs, g_strdup(words[3]), NULL);
		g_tree_insert(pairs, g_strjoin(" ", words[1], words[3], NULL), NULL);
	}
	describe(attrs, (guint)g_tree_nnodes(ids), (guint)g_tree_nnodes(pairs), odd, events);
	return true;
}

static const struct check events_check = {
	.name = "events",
	.truth = TRUTH_RUN,
	.settings = (const struct setting *const[]){ trace_settings, NULL },
	.validate = validate,
	.more_needs = trace_needs,
	.needs = DLFILTER_NEEDS,
	.expect = expect,
	.ask_perf = ask_perf,
};

REGISTER(checks, events_check);
