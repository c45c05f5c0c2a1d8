// SPDX-License-Identifier: GPL-2.0-only
/* `perf record` asks the kernel for the right trace and switch records, notes that in the file, and
 * warns when it must. */
#include <inttypes.h>
#include <string.h>

#include "decoders/output/messages.h"
#include "harness/check.h"
#include "harness/recording/capture.h"
#include "src/base/each.h"

#include "src/model/switches.h"

#define WARNING "Intel Processor Trace decoding will not be possible except for kernel tracing!"

/* In any words, it sets a limit to decoding, and says which. A hint on how to decode does not. */
#define WARNING_TOPIC                                                              \
	"^(?=.*\\b(no|not|cannot|can't|unable|impossible|only|except|without)\\b)" \
	"(?=.*decod)(?=.*(kernel trac|user.?space|switch))"

#define ETM_CONFIG_CONTEXT (ETM_CONFIG_CONTEXTIDR | ETM_CONFIG_VMID)
#define ETM_CONFIG_OPTIONS \
	(ETM_CONFIG_CYCLES | ETM_CONFIG_RETURN_STACK | ETM_CONFIG_BRANCH_BROADCAST)

enum switches {
	SWITCHES_NONE,
	SWITCHES_PER_TASK,
	SWITCHES_CPU_WIDE,
	SWITCHES_BOTH,
};

/* All that is looked at, as it should be or as it is. */
struct outcome {
	uint64_t config;
	bool user, kernel, has_cpu, has_raw;
	unsigned int trace_events, switch_events;
	enum switches switches;
	const char *pairing;
	const char *warning; /* may be NULL */
	uint64_t info[PT_INFO_WORDS];
};

static const char *yes_or_no(bool yes)
{
	return yes ? "yes" : "no";
}

static void describe(const struct trace_request *request, const struct outcome *outcome,
		     bool with_records, GArray *facts)
{
	static const char *const kinds[] = { "none", "per task", "CPU-wide",
					     "both per task and CPU-wide" };
	static const struct {
		enum pt_info_word word;
		const char *name;
	} words[] = {
		{ PT_INFO_PMU_TYPE, "PMU type" },
		{ PT_INFO_TSC_MASK, "tsc bit" },
		{ PT_INFO_NORETCOMP_MASK, "noretcomp bit" },
		{ PT_INFO_SWITCH_MODE, "switch mode" },
		{ PT_INFO_SNAPSHOT, "snapshot" },
		{ PT_INFO_PER_CPU, "per-CPU" },
		{ PT_INFO_MTC_MASK, "mtc bit" },
		{ PT_INFO_MTC_PERIOD_MASK, "mtc_period bits" },
		{ PT_INFO_CYC_MASK, "cyc bit" },
		{ PT_INFO_NOMINAL_RATIO, "nominal ratio" },
	};

	events_add_fact(facts, "trace events: %u, with config %#" PRIx64, outcome->trace_events,
			outcome->config);
	events_add_fact(facts, "user space: %s; kernel: %s; samples the CPU: %s; raw data: %s",
			yes_or_no(outcome->user), yes_or_no(outcome->kernel),
			yes_or_no(outcome->has_cpu), yes_or_no(outcome->has_raw));
	events_add_fact(facts, "events that record context switches: %u", outcome->switch_events);
	/* A team's workload need never sleep. */
	with_records &= !request->workload;
	if (with_records)
		events_add_fact(facts, "the workload's switch records: %s",
				kinds[outcome->switches]);
	if (with_records && outcome->switches)
		events_add_fact(facts, "%s", outcome->pairing);

	table_for_each(word, words)
		if (request->arch == ARCH_X86_64)
			events_add_fact(facts, "AUXTRACE_INFO's %s: %#" PRIx64, word->name,
					outcome->info[word->word]);
	events_add_message(facts,
			   outcome->warning ? "a warning that user space cannot be decoded" :
					      "no warning about decoding",
			   outcome->warning);
}

static enum switches find_switches(const struct recording *recording)
{
	enum switches switches = SWITCHES_NONE;

	array_for_each(const struct event, event, recording->recorded->events)
		if (event->kind == EVENT_SWITCH &&
		    event->tid == g_array_index(recording->tids, uint64_t, 0))
			switches |= event->flags & SWITCH_CPU_WIDE ? SWITCHES_CPU_WIDE :
								     SWITCHES_PER_TASK;
	return switches;
}

/* With privilege, which may be on its file alone, perf is free to follow a task's threads through
 * CPU-wide records. */
static enum switches expect_switches(const struct recording *recording)
{
	const struct capture *capture = recording->capture;

	if (!request_records_switches(&capture->request))
		return SWITCHES_NONE;
	if (request_is_cpu_wide(&capture->request) ||
	    (request_tracks_threads(&capture->request) &&
	     find_switches(recording) == SWITCHES_CPU_WIDE))
		return SWITCHES_CPU_WIDE;
	return SWITCHES_PER_TASK;
}

static void describe_expected(const struct check_context *context, bool with_records,
			      GArray *events)
{
	const struct capture *capture = context->recording->capture;
	const struct trace_request *request = &capture->request;
	struct pt_capabilities capabilities = board_pt_capabilities(&capture->board);
	bool per_cpu = request_is_per_cpu(request), pt = request->arch == ARCH_X86_64;

	struct outcome outcome = {
		.config = pt ? request_pt_config(request, &capabilities) : request_etm_config(request) & ~ETM_REQUEST_THRESHOLD,
		.user = request->levels != LEVELS_KERNEL,
		.kernel = request->levels != LEVELS_USER,
		.has_cpu = per_cpu || request->sample_cpu,
		.has_raw = request->raw && !pt,
		.trace_events = 1,
		.switch_events = request_records_switches(request),
		.switches = expect_switches(context->recording),
		.pairing = SWITCHES_PAIRED,
		.warning = request_warns(request) ? WARNING : NULL,
		.info = {
			[PT_INFO_PMU_TYPE] = board_pmu_number(&capture->board, "type", 10),
			[PT_INFO_TSC_MASK] = PT_CONFIG_TSC,
			[PT_INFO_NORETCOMP_MASK] = PT_CONFIG_NORETCOMP,
			[PT_INFO_SNAPSHOT] = request->snapshot,
			[PT_INFO_PER_CPU] = per_cpu,
			[PT_INFO_MTC_MASK] = PT_CONFIG_MTC,
			[PT_INFO_MTC_PERIOD_MASK] = PT_CONFIG_MTC_PERIOD,
			[PT_INFO_CYC_MASK] = PT_CONFIG_CYC,
			[PT_INFO_NOMINAL_RATIO] = capabilities.nominal_ratio,
		},
	};

	if (request_tracks_threads(request))
		outcome.info[PT_INFO_SWITCH_MODE] = outcome.switches == SWITCHES_CPU_WIDE ?
							    PT_SWITCH_MODE_CPU_WIDE :
							    PT_SWITCH_MODE_TASK;
	describe(request, &outcome, with_records, events);
	if (outcome.warning)
		context_expect_words(context, events,
				     context_pins(context, PINNED_WORDING) ? WARNING : "");
}

/*
 * A kernel at EL2 has the thread's id in the VMID. Later kernels have a wider field for timestamps,
 * and still capture the old bit. Later perfs sample the CPU even per thread.
 */
static void read_trace_attr(const struct capture *capture, const struct perf_event_attr *attr,
			    struct outcome *outcome)
{
	const struct trace_request *request = &capture->request;
	uint64_t timestamps = ETM_CONFIG_TIMESTAMP | board_term_mask(&capture->board, "timestamp");
	outcome->trace_events++;
	outcome->config = attr->config;
	if (request->arch == ARCH_ARM64)
		outcome->config =
			(attr->config & ETM_CONFIG_CONTEXT ? (uint64_t)ETM_CONFIG_CONTEXTIDR : 0) |
			(attr->config & timestamps ? ETM_CONFIG_TIMESTAMP : 0) |
			(attr->config & ETM_CONFIG_OPTIONS);
	outcome->user = !attr->exclude_user;
	outcome->kernel = !attr->exclude_kernel;
	outcome->has_cpu = attr->sample_type & PERF_SAMPLE_CPU &&
			   (request_is_per_cpu(request) || request->sample_cpu);
	outcome->has_raw = attr->sample_type & PERF_SAMPLE_RAW;
}

static void describe_file(const struct check_context *context, bool with_records, GArray *events)
{
	const struct recording *recording = context->recording;
	const struct capture *capture = recording->capture;
	g_autofree char *warning = message_about(capture->said, WARNING_TOPIC);
	struct outcome outcome = {
		.switches = find_switches(recording),
		.pairing =
			switches_pairing(recording->recorded->events,
					 g_array_index(recording->tids, uint64_t, 0), false, true),
		.warning = warning,
	};

	if (!capture->aux) {
		events_end_badly(events, "with no trace", capture->problem);
		return;
	}
	array_for_each(const struct perf_event_attr, attr, recording->recorded->attrs) {
		outcome.switch_events += attr->context_switch;
		if (attr->type == board_pmu_number(&capture->board, "type", 10))
			read_trace_attr(capture, attr, &outcome);
	}
	for (unsigned int i = 0; i < PT_INFO_WORDS; i++)
		outcome.info[i] = aux_info(capture->aux, i);
	describe(&capture->request, &outcome, with_records, events);
}

static bool expect(const struct check_context *context, struct quirks *quirks, GArray *events,
		   GError **error)
{
	describe_expected(context, true, events);
	return true;
}

static bool ask_reference(const struct check_context *context, GArray *events, GError **error)
{
	describe_file(context, true, events);
	return true;
}

static void give_evidence(const struct event *fact, struct evidence *evidence)
{
	g_auto(GStrv) config = evidence_match(fact, "with config (\\w+)"),
		      switching = evidence_match(fact, "context switches: (\\d+)"),
		      warning = evidence_match(fact, "^(a|no) warning");

	if (config || switching)
		evidence_read(evidence, "evlist -v");
	if (config)
		evidence_demand(evidence, true, "config: %s", config[1]);
	if (switching)
		evidence_demand(evidence, *switching[1] != '0', "context_switch: 1");
	if (warning) {
		g_string_append(evidence->commands, "output=$said\n");
		evidence_demand(evidence, *warning[1] == 'a', WARNING);
	}
}

static const struct check request_check = {
	.name = "request",
	.truth = TRUTH_CAPTURE,
	.validate = capture_validate_traced,
	.expect = expect,
	.ask_reference = ask_reference,
	.give_evidence = give_evidence,
};
REGISTER(checks, request_check);

/* The same without the kernel's records, and so just what perf record answers for. */

static bool expect_attrs(const struct check_context *context, struct quirks *quirks, GArray *events,
			 GError **error)
{
	describe_expected(context, false, events);
	return true;
}

static bool read_attrs(const struct check_context *context, GArray *events, GError **error)
{
	describe_file(context, false, events);
	return true;
}

static const struct check trace_attrs_check = {
	.name = "attrs",
	.truth = TRUTH_CAPTURE,
	.validate = capture_validate_traced,
	.expect = expect_attrs,
	.ask_reference = read_attrs,
	.give_evidence = give_evidence,
};
REGISTER(checks, trace_attrs_check);
