// SPDX-License-Identifier: GPL-2.0-only
/*
 * Each flag of `perf record` sets the attributes that perf_event_open(2) needs for what
 * perf-record(1) promises, and none is set without its flag.
 */
#include <inttypes.h>
#include <linux/perf_event.h>
#include <string.h>
#include <time.h>

#include "harness/check.h"
#include "src/base/each.h"
#include "src/model/perf_format.h"

/* No attribute has this value. It stands for any. */
#define ANY UINT64_MAX

#define DEFAULT_STACK_BYTES 8192

struct attribute {
	const char *name;
	uint64_t is, should;
};

static void tell(const char *subject, const struct attribute *attributes, size_t count, bool wanted,
		 GArray *facts)
{
	for (const struct attribute *it = attributes; it < attributes + count; it++)
		if (it->should != ANY)
			events_add_fact(facts, "%s: %s is %" PRIu64, subject, it->name,
					wanted ? it->should : it->is);
}

/* What the flags, and then its own terms, ask of one event. */
struct wishes {
	uint64_t period, frequency, time, max_stack;
	uint64_t stack_bytes; /* 0 unless the call graph comes from a copy of the stack */
	bool chains, inherit, overwrite;
};

static void apply_term(struct wishes *wishes, const char *term)
{
	const char *value = strchr(term, '=');
	uint64_t number =
		value ? g_ascii_strtoull(value + 1, NULL, 10) : !g_str_has_prefix(term, "no-");

	if (g_str_has_prefix(term, "period") || g_str_has_prefix(term, "freq")) {
		wishes->period = *term == 'p' ? number : 0;
		wishes->frequency = *term == 'f' ? number : 0;
	} else if (g_str_has_prefix(term, "call-graph")) {
		wishes->chains = !g_str_has_suffix(term, "no");
		wishes->stack_bytes = g_str_has_suffix(term, "dwarf") ? DEFAULT_STACK_BYTES : 0;
	} else if (g_str_has_prefix(term, "stack-size")) {
		wishes->stack_bytes = perf_padded(number);
	} else if (g_str_has_prefix(term, "max-stack")) {
		wishes->chains = true;
		wishes->max_stack = number;
	} else if (g_str_has_prefix(term, "time")) {
		wishes->time = number;
	} else {
		*(g_str_has_suffix(term, "inherit") ? &wishes->inherit : &wishes->overwrite) =
			number;
	}
}

static struct wishes wishes_for(const struct record_options *o, enum counter counter)
{
	g_auto(GStrv) terms =
		g_strsplit(counter == COUNTER_FAULT && o->terms ? o->terms : "", ",", -1);
	const char *comma = strchr(o->call_graph ?: "", ',');
	struct wishes wishes = { (uint64_t)o->period,
				 (uint64_t)o->frequency,
				 record_sample_type(o) & PERF_SAMPLE_TIME ? 1 : ANY,
				 ANY,
				 comma ? perf_padded(g_ascii_strtoull(comma + 1, NULL, 10)) : 0,
				 o->call_graph || o->frame_pointers,
				 !o->no_inherit && !o->per_thread,
				 o->overwrite };

	list_for_each(term, terms)
		apply_term(&wishes, *term);
	return wishes;
}

static uint64_t count_names(const char *list)
{
	g_auto(GStrv) names = g_strsplit(list ?: "", ",", -1);

	return g_strv_length(names);
}

#define SAMPLES(bit) "sample bit " #bit, !!(attr->sample_type & PERF_SAMPLE_##bit)
#define MEMBER(name) #name, (uint64_t)attr->name

/* On arm64, frame pointers miss a leaf function's caller, so perf takes the link register too. */
static void tell_sampling(const struct recording *recording, enum counter counter, bool samples,
			  const struct perf_event_attr *attr, bool wanted, GArray *facts)
{
	const struct record_options *o = recording->options;
	struct wishes wishes = wishes_for(o, counter);
	bool chains = wishes.chains, dwarf = wishes.stack_bytes,
	     link = wishes_for(o, COUNTER_CALL).chains &&
		    space_program(recording->space)->arch == ARCH_ARM64 &&
		    !strstr(o->user_registers ?: "", "lr");
	const struct attribute attributes[] = {
		{ SAMPLES(CALLCHAIN), chains },
		{ MEMBER(exclude_callchain_user), chains && (dwarf || o->kernel_chains) },
		{ MEMBER(exclude_callchain_kernel), chains && o->user_chains },
		{ SAMPLES(STACK_USER), dwarf },
		{ MEMBER(sample_stack_user), wishes.stack_bytes },
		{ MEMBER(sample_max_stack), wishes.max_stack },
		{ SAMPLES(TIME), wishes.time },
		{ SAMPLES(REGS_USER), dwarf || link || o->user_registers },
		{ "the number of user registers",
		  (uint64_t)__builtin_popcountll(attr->sample_regs_user),
		  dwarf ? ANY : link + count_names(o->user_registers) },
		{ SAMPLES(REGS_INTR), !!o->intr_registers },
		{ "the number of registers at the interrupt",
		  (uint64_t)__builtin_popcountll(attr->sample_regs_intr),
		  count_names(o->intr_registers) },
		{ SAMPLES(ADDR), o->data ? 1 :
				 dwarf	 ? ANY :
					   0 },
		{ SAMPLES(WEIGHT_TYPE), !!o->weight },
		{ SAMPLES(TRANSACTION), !!o->transaction },
		{ SAMPLES(DATA_PAGE_SIZE), !!o->data_page_size },
		{ SAMPLES(CODE_PAGE_SIZE), !!o->code_page_size },
		{ SAMPLES(IDENTIFIER), o->identifier ? 1 : ANY },
		{ SAMPLES(DATA_SRC), o->data ? 1 :
				     dwarf   ? ANY :
					       0 },
		{ SAMPLES(PERIOD), o->no_period				? 0 :
				   wishes.frequency || o->sample_period ? 1 :
				   wishes.period			? 0 :
									  ANY },
		{ SAMPLES(PHYS_ADDR), !!o->phys_data },
		{ SAMPLES(CGROUP), !!o->cgroups },
		{ SAMPLES(BRANCH_STACK), 0 },
		{ SAMPLES(READ), o->read },
		{ MEMBER(freq), !samples	 ? 0 :
				wishes.frequency ? 1 :
				wishes.period	 ? 0 :
						   ANY },
		{ MEMBER(sample_period), !samples	  ? 0 :
					 wishes.frequency ?:
					 wishes.period	  ?:
							    ANY },
	};

	tell(counter_name(counter), attributes, G_N_ELEMENTS(attributes), wanted, facts);
}

/* A group's leader starts it. Whether one with :S is inherited rests on perf's version. */
static void tell_counting(const struct record_options *o, enum counter counter, bool leads,
			  const struct perf_event_attr *attr, bool wanted, GArray *facts)
{
	struct wishes wishes = wishes_for(o, counter);
	const struct attribute attributes[] = {
		{ MEMBER(disabled), leads },
		{ MEMBER(enable_on_exec), leads && !o->all_cpus && !o->delay },
		{ MEMBER(inherit), o->all_cpus || o->read ? ANY : wishes.inherit },
		{ MEMBER(inherit_stat), !!o->stat },
		{ "the reading of time_running",
		  !!(attr->read_format & PERF_FORMAT_TOTAL_TIME_RUNNING), !!o->running_time },
		{ "the reading of a group", !!(attr->read_format & PERF_FORMAT_GROUP),
		  o->read && o->counter_count > 1 },
		{ "the reading of ids", !!(attr->read_format & PERF_FORMAT_ID),
		  o->read || o->stat ? 1 : ANY },
		{ MEMBER(exclude_user), !!o->all_kernel },
		{ MEMBER(exclude_kernel), !o->all_kernel },
		{ MEMBER(precise_ip), 0 },
		{ MEMBER(sample_id_all), 1 },
		{ MEMBER(write_backward), leads || !o->read ? wishes.overwrite : ANY },
		{ MEMBER(wakeup_events), o->no_buffering ? 1 : ANY },
		{ MEMBER(watermark), o->no_buffering ? 0 : ANY },
		{ MEMBER(use_clockid), !!o->clock },
		{ MEMBER(clockid), o->clock ? CLOCK_MONOTONIC : ANY },
	};

	tell(counter_name(counter), attributes, G_N_ELEMENTS(attributes), wanted, facts);
}

/* Which event asks for the other records is perf's choice. */
static void tell_tracking(const struct record_options *o, const GArray *attrs, bool wanted,
			  GArray *facts)
{
	struct perf_event_attr all = { 0 }, *attr = &all;

	array_for_each(const struct perf_event_attr, one, attrs) {
		all.task |= one->task;
		all.comm |= one->comm;
		all.comm_exec |= one->comm_exec;
		all.mmap2 |= one->mmap2;
		all.mmap_data |= one->mmap_data;
		all.build_id |= one->build_id;
		all.bpf_event |= one->bpf_event;
		all.namespaces |= one->namespaces;
		all.cgroup |= one->cgroup;
		all.ksymbol |= one->ksymbol;
		all.mmap |= one->mmap;
		all.enable_on_exec |= one->mmap2 && one->enable_on_exec;
	}
	const struct attribute attributes[] = {
		{ MEMBER(task), 1 },
		{ MEMBER(comm), 1 },
		{ MEMBER(comm_exec), 1 },
		{ MEMBER(mmap2), 1 },
		{ MEMBER(mmap_data), o->data ? 1 :
				     wishes_for(o, COUNTER_FAULT).stack_bytes || o->call_graph ?
					       ANY :
					       0 },
		{ MEMBER(build_id), o->build_id_mmap	? 1 :
				    o->no_build_id_mmap ? 0 :
							  ANY },
		{ MEMBER(bpf_event), 0 },
		{ MEMBER(namespaces), !!o->namespaces },
		{ MEMBER(cgroup), !!o->cgroups },
		{ MEMBER(mmap), 1 },
		{ MEMBER(ksymbol), 1 },
		{ MEMBER(enable_on_exec), !o->all_cpus },
	};

	tell("an event that tracks the workload", attributes, G_N_ELEMENTS(attributes), wanted,
	     facts);
}

#define FEATURE(name) "feature " #name, features >> PERF_FEATURE_##name & 1

static void tell_header(const struct record_options *o, uint64_t features, bool wanted,
			GArray *facts)
{
	const struct attribute attributes[] = {
		{ FEATURE(TRACING_DATA), 0 },
		{ FEATURE(BRANCH_STACK), 0 },
		{ FEATURE(AUXTRACE), 0 },
		{ FEATURE(STAT), 0 },
		{ FEATURE(BUILD_ID), o->no_build_ids ? 0 : ANY },
		{ FEATURE(CLOCKID), !!o->clock },
		{ FEATURE(CLOCK_DATA), !!o->clock },
		{ FEATURE(DIR_FORMAT), !!o->threads },
		{ FEATURE(COMPRESSED), !!o->compress },
	};

	if (!o->output)
		tell("the header", attributes, G_N_ELEMENTS(attributes), wanted, facts);
}

static void tell_all(const struct recording *recording, bool wanted, GArray *facts)
{
	const struct record_options *options = recording->options;

	for (unsigned int i = 0; i < options->counter_count; i++) {
		enum counter counter = options->counters[i];
		bool leads = !i || !options->group;
		const struct perf_event_attr *found = &(struct perf_event_attr){ 0 };

		array_for_each(const struct perf_event_attr, attr, recording->recorded->attrs)
			if (counter_of_attr(attr->type, attr->config, attr->bp_type) == counter)
				found = attr;
		if (counter == COUNTER_DUMMY)
			continue;
		tell_sampling(recording, counter, leads || !options->read, found, wanted, facts);
		tell_counting(options, counter, leads, found, wanted, facts);
	}
	tell_tracking(options, recording->recorded->attrs, wanted, facts);
	tell_header(options, recording->recorded->features, wanted, facts);
}

static bool expect(const struct check_context *context, struct quirks *quirks, GArray *events,
		   GError **error)
{
	tell_all(context->recording, true, events);
	return true;
}

static bool ask_reference(const struct check_context *context, GArray *events, GError **error)
{
	tell_all(context->recording, false, events);
	return true;
}

/* Only what must be set: perf's own events may have any other. Some have no name of their own in
 * its text. */
static void give_evidence(const struct event *fact, struct evidence *evidence)
{
	g_auto(GStrv) bit = evidence_match(fact,
					   ": sample bit (?!WEIGHT_TYPE|TRANSACTION)(\\w+) is 1$"),
		      member =
			      evidence_match(fact, ": (?!wakeup_|sample_period)([a-z_0-9]+) is 1$");

	if (bit || member)
		evidence_read(evidence, "evlist -v");
	if (bit)
		evidence_demand(evidence, true, "sample_type: %s", bit[1]);
	else if (member)
		evidence_demand(evidence, true, "%s: 1", member[1]);
}

static const struct check flags_check = {
	.name = "flags",
	.truth = TRUTH_ACCOUNT,
	.of_header = true,
	.expect = expect,
	.ask_reference = ask_reference,
	.give_evidence = give_evidence,
};
REGISTER(checks, flags_check);
