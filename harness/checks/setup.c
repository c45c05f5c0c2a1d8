// SPDX-License-Identifier: GPL-2.0-only
/* `perf record` sets a trace up as the case says, or refuses to, and gives the reason. */
#include <inttypes.h>
#include <string.h>

#include "decoders/output/messages.h"
#include "harness/check.h"
#include "harness/recording/tape.h"
#include "src/base/each.h"
#include "src/model/request.h"

/* Where a warning is due, any line on the trace may be it. Elsewhere, a hint is no warning. */
#define ANY_TOPIC "\\bPT\\b|intel_pt|Processor Trace|PSB|too small"
#define WARNING_TOPIC \
	"forc.*\\bpt=1|(snapshot|sample) size.*(too small|PSB)|TSC.*(not |un)available"

/* perf is woken when this share of the buffer is full. */
#define WATERMARK_SHARE 4

static bool parse_config(const char *terms, struct case_settings *settings, GError **error)
{
	return terms_config(terms, &settings->setup.config, error);
}

static const struct setting settings[] = {
	{ "refuses", "", IN(setup.refuses) },
	{ "warns", "", IN(setup.warns) },
	{ "config", "pt,branch,tsc,mtc,mtc_period=3,psb_period=3", .parse = parse_config },
	{ "buffer-kib", "4096", IN(setup.buffer_kib), .max = 1 << 20 },
	{ "ring-kib", "0", IN(setup.ring_kib), .max = 1 << 20 },
	{ "sample-bytes", "", IN(setup.sample_bytes) },
	{ "branch-types", "", IN(setup.branch_types) },
	{ "frequency", "0", IN(setup.frequency), .max = 1 << 20 },
	{ "filter", "", IN(setup.filter) },
	{ 0 },
};

struct outcome {
	bool warns;
	const char *warning; /* may be NULL */
	bool event_trace;
	uint64_t config, buffer_bytes, watermark;
	uint64_t ring_bytes; /* 0 if it is not asked for */
	uint64_t frequency;  /* the highest of any event; 0 if it is not asked for */
	const char *sample_bytes, *branch_types, *filter, *stored_filter;
};

static void describe(const struct outcome *outcome, GArray *facts)
{
	events_add_fact(facts, "config %#" PRIx64, outcome->config);
	events_add_fact(facts, "a buffer of %" PRIu64 " bytes", outcome->buffer_bytes);
	events_add_fact(facts, "%" PRIu64 " bytes for other records", outcome->ring_bytes);
	events_add(facts, &(struct event){ EVENT_FACT, FIELD_COUNT,
					   .text = g_intern_string("the watermark's bytes"),
					   .count = outcome->watermark });
	events_add_fact(facts, "bytes of trace in other events' samples: %s",
			outcome->sample_bytes);
	events_add_fact(facts, "the branch_sample_type of events with a branch stack: %s",
			outcome->branch_types);
	events_add_fact(facts, "a frequency of %" PRIu64, outcome->frequency);
	events_add_fact(facts, "the kernel's filter: %s", outcome->filter);
	events_add_fact(facts, "the file's filter: %s", outcome->stored_filter);
	events_add_fact(facts, "the file says that the CPU has Event Trace: %s",
			outcome->event_trace ? "yes" : "no");
	events_add_message(facts, outcome->warns ? "a warning" : "no warning", outcome->warning);
}

static bool expect(const struct check_context *context, struct quirks *quirks, GArray *events,
		   GError **error)
{
	const struct test_case *c = context->c;
	const struct tape *tape = context->recording->tape;
	g_autoptr(GString) filter = g_string_new(c->settings.setup.filter);
	g_autofree char *size = g_strdup_printf("%#zx", tape->program_size);
	const char *refusal = c->settings.setup.refuses;
	bool overwrites =
		*c->settings.setup.sample_bytes ||
		g_regex_match_simple("(^| )(-S|--snapshot)", c->settings.record, G_REGEX_RAW, 0);
	struct outcome outcome = {
		.warns = *c->settings.setup.warns,
		.event_trace = c->settings.cpu_model == PT_MODEL_ODD,
		.config = c->settings.setup.config,
		.buffer_bytes = c->settings.setup.buffer_kib * 1024ULL,
		.ring_bytes = c->settings.setup.ring_kib * 1024ULL,
		.sample_bytes = c->settings.setup.sample_bytes,
		.branch_types = c->settings.setup.branch_types,
		.frequency = c->settings.setup.frequency,
	};

	g_string_replace(filter, "SIZE", size, 0);
	g_string_replace(filter, "PROGRAM", tape->program, 0);
	outcome.filter = outcome.stored_filter = filter->str;
	outcome.watermark = overwrites ? 0 : outcome.buffer_bytes / WATERMARK_SHARE;
	if (*refusal)
		events_end_badly(events, TAPE_REFUSED, NULL);
	else
		describe(&outcome, events);
	if (*refusal || outcome.warns)
		context_expect_words(context, events, *refusal ? refusal : c->settings.setup.warns);
	if (!context_pins(context, PINNED_AUX_BUFFER))
		events_keep_fields(events, 0);
	return true;
}

static void read_file(const struct recording *recording, const char *said,
		      const struct test_case *c, GArray *events)
{
	const struct tape *tape = recording->tape;
	const GArray *info = tape->aux->info;
	uint64_t length = aux_info(tape->aux, PT_INFO_FILTER_LENGTH);
	guint after = MIN(1 + PT_INFO_WORDS, info->len);
	g_autofree char *stored = g_strndup((const char *)&g_array_index(info, uint64_t, after),
					    MIN(length, (info->len - after) * sizeof(uint64_t)));
	g_autoptr(GString) sizes = g_string_new(NULL), types = g_string_new(NULL);
	g_autofree char *warning =
		message_about(tape->said, *c->settings.setup.warns ? ANY_TOPIC : WARNING_TOPIC);
	struct outcome outcome = {
		.warning = *c->settings.setup.warns && strstr(said, c->settings.setup.warns) ?
				   said :
				   warning,
		.event_trace = aux_has_event_trace(tape->aux),
		.buffer_bytes = tape->buffer_bytes,
		.ring_bytes = c->settings.setup.ring_kib ? tape->ring_bytes : 0,
		.filter = tape->filter ?: "",
		.stored_filter = stored,
	};

	array_for_each(const struct perf_event_attr, attr, recording->recorded->attrs) {
		if (attr->type == aux_info(tape->aux, PT_INFO_PMU_TYPE)) {
			outcome.config = attr->config;
			outcome.watermark = attr->aux_watermark;
		}
		if (attr->sample_type & PERF_SAMPLE_AUX)
			g_string_append_printf(sizes, " %u", attr->aux_sample_size);
		if (attr->sample_type & PERF_SAMPLE_BRANCH_STACK)
			g_string_append_printf(types, " %#llx", attr->branch_sample_type);
		if (attr->freq && c->settings.setup.frequency)
			outcome.frequency = MAX(outcome.frequency, attr->sample_freq);
	}
	outcome.warns = outcome.warning;
	outcome.sample_bytes = sizes->str + !!sizes->len;
	outcome.branch_types = types->str + !!types->len;
	describe(&outcome, events);
}

static bool ask_reference(const struct check_context *context, GArray *events, GError **error)
{
	const struct tape *tape = context->recording->tape;

	g_autofree char *said = message_squeeze(tape->said);

	if (tape->status)
		events_end_badly(events, TAPE_REFUSED, said);
	else if (tape->aux)
		read_file(context->recording, said, context->c, events);
	else
		events_end_badly(events, TAPE_MISSING, said);
	return true;
}

static void give_evidence(const struct event *fact, struct evidence *evidence)
{
	g_auto(GStrv) config = evidence_match(fact, "^config (\\w+)");

	if (!config)
		return;
	evidence_read(evidence, "evlist -v");
	evidence_demand(evidence, true, "config: %s", config[1]);
}

static const struct check setup_check = {
	.name = "setup",
	.truth = TRUTH_TAPE,
	.settings = (const struct setting *const[]){ settings, NULL },
	.expect = expect,
	.ask_reference = ask_reference,
	.give_evidence = give_evidence,
};
REGISTER(checks, setup_check);
