// SPDX-License-Identifier: GPL-2.0-only
#include "harness/standalone/sample_bounds.h"

#include "src/model/defect.h"
#include "src/model/run.h"

/* An MTC packet may be a few cycles later than the TSC packet after it. */
#define SLIP_NS 100

/* perf rounds a record's time to a tick of the trace's clock, and back. */
#define ROUNDING_NS 2

/* perf's estimate allows an instruction two cycles, and no CPU retires over eight in one. */
#define MOST_OVERSHOOT 16

static struct bounds_rules pt_bounds(const struct trace_input *input, const struct trace_info *info,
				     const GPtrArray *possible, bool timed)
{
	/* In a pipe, perf meets the trace and the switch records in no sure order. */
	bool has_switches = info->per_cpu && timed && !info->piped &&
			    aux_info(input->aux, PT_INFO_SWITCH_MODE) >= PT_SWITCH_MODE_TASK;

	return (struct bounds_rules){
		input,
		.times = timed,
		.threads = !info->per_cpu || has_switches,
		.by_switches = info->per_cpu,
		.by_own_time = has_switches && !info->kernel,
		.cycles_overshoot = input->aux->attr.config & PT_CONFIG_CYC &&
				    (defects_have(possible, DEFECT(pt_cyc_overshoots)) ||
				     defects_have(possible, DEFECT(pt_cbr_rescales_cycles))),
		.begins_overshoot = defects_have(possible, DEFECT(pt_late_trace_begin)),
	};
}

struct bounds_rules bounds_rules_of(const struct trace_input *input, const struct trace_info *info,
				    const GPtrArray *possible, bool timeless)
{
	bool timed = input->timed && !timeless;

	if (aux_type(input->aux) == AUXTRACE_INTEL_PT)
		return pt_bounds(input, info, possible, timed);
	return (struct bounds_rules){
		input,
		.times = timed && !defects_have(possible, DEFECT(etm_time_of_last_aux)),
		.threads = !info->per_cpu || info->context_ids,
	};
}

/* Lets perf's clock run on past the next PSB, for @stretches times the time since the last. */
static void allow(struct sample_bounds *bounds, unsigned int stretches)
{
	uint64_t last = bounds->stamps[1], next = bounds->stamps[0];

	bounds->latest = 0;
	if (last && next >= last)
		bounds->latest = bounds->highest =
			MAX(bounds->highest, next + SLIP_NS + stretches * (next - last));
}

static bool enters_user_code(const struct trace_item *item)
{
	return item->kind == ITEM_BRANCH && (!item->ip || item->ip >= KERNEL_START) &&
	       item->addr < KERNEL_START;
}

static void pass_timestamp(struct sample_bounds *bounds, uint64_t time)
{
	/* A branch is shown only after the next timestamp, and perf may date it by the one before.
	 */
	if (bounds->has_flow)
		bounds->earliest = bounds->stamps[1];
	bounds->stamps[1] = bounds->stamps[0];
	bounds->stamps[0] = time;
	bounds->has_flow = false;
}

static bool has_one_thread(const struct sample_bounds *bounds, const struct bounds_rules *rules,
			   const struct trace_item *item)
{
	uint64_t until = END_OF_TIME;

	if (!rules->threads || item->tid == NO_TASK)
		return false;
	return !rules->by_switches ||
	       (sideband_running(rules->input->sideband, item->cpu, bounds->earliest, &until) ==
			item->tid &&
		(until == END_OF_TIME || (bounds->latest && bounds->latest < until)));
}

void bounds_follow(struct sample_bounds *bounds, const struct bounds_rules *rules,
		   struct item_span span, size_t count)
{
	const struct trace_item *first = span.item, *next;

	if (rules->times && first->kind == ITEM_PSB) {
		bounds->earliest = first->addr ?: bounds->earliest;
		bounds->stamps[1] = first->addr;
		bounds->stamps[0] = first->next_time;
		allow(bounds, rules->cycles_overshoot ? MOST_OVERSHOOT : 0);
	} else if (rules->times && first->kind == ITEM_TIMESTAMP) {
		pass_timestamp(bounds, first->time);
		next = item_next(span, ITEM_BIT(ITEM_TIMESTAMP));
		bounds->latest = next ? next->time : 0;
	}
	for (const struct trace_item *item = first; item < first + count; item++) {
		bounds->has_flow |= item->kind == ITEM_RANGE;
		if (rules->begins_overshoot && enters_user_code(item))
			allow(bounds, MOST_OVERSHOOT);
	}
	bounds->one_thread = has_one_thread(bounds, rules, &first[count - 1]);
}

void bounds_apply(const struct sample_bounds *bounds, const struct bounds_rules *rules,
		  struct event *sample)
{
	bool is_branch = sample->kind == EVENT_BRANCH;
	bool in_kernel = sample->ip >= KERNEL_START || (is_branch && sample->addr >= KERNEL_START);
	/* perf dates the end of a CoreSight trace only once it has read how the trace goes on. */
	bool unbounded = !bounds->latest || (is_branch && sample->flags & FLAG_TRACE_END &&
					     aux_type(rules->input->aux) == AUXTRACE_CS_ETM);

	/* In the kernel, perf moves a switch from the record's time to the code that makes it. */
	if (!bounds->one_thread || (rules->by_switches && in_kernel))
		sample->known &= ~(uint64_t)FIELD_TID;
	if (rules->times)
		event_set_time(sample, bounds->earliest,
			       unbounded ? UINT64_MAX : MAX(bounds->earliest, bounds->latest));
}

bool bounds_admit(struct sample_bounds *bounds, const struct bounds_rules *rules, uint32_t cpu,
		  uint32_t tid, uint64_t time)
{
	if (!rules->by_own_time ||
	    (tid == bounds->admitted && time >= bounds->since && time < bounds->until))
		return true;
	for (uint64_t at = time - MIN(time, ROUNDING_NS);
	     at <= time + ROUNDING_NS && at != END_OF_TIME; at = bounds->until) {
		bounds->since = at;
		bounds->until = END_OF_TIME;
		bounds->admitted =
			sideband_running(rules->input->sideband, cpu, at, &bounds->until);
		if (bounds->admitted == tid || bounds->admitted == NO_TASK)
			return true;
	}
	return false;
}
