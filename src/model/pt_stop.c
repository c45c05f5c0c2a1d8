// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/pt_route.h"
#include "src/model/pt_walker.h"

/* perf dates a return to user code as if each instruction since a timing packet took this long. */
#define CYCLES_PER_INSN 2

void walk_settle(struct walk *walk)
{
	walk->settled = walk->clock.now;
	walk->insns_since_settled = walk->clock.insns_since;
	walk->latest_cycles = walk->clock.cycles;
}

static bool is_guessed(const struct pt_stop *stop)
{
	return stop->what & STOP_ERROR ||
	       ((!stop->ip || stop->ip >= KERNEL_START) && stop->addr && stop->addr < KERNEL_START);
}

static void date(struct walk *walk, struct pt_stop *stop)
{
	if (stop->what & STOP_PSB)
		walk->settled = walk->clock.crystal.tsc;
	if (is_guessed(stop))
		walk->estimate = walk->settled + CYCLES_PER_INSN * walk->insns_since_settled *
							 RUN_NOMINAL_RATIO / walk->clock.ratio;
	else
		walk->estimate = MAX(walk->estimate, walk->settled);
	if (!walk->latest)
		walk->latest = pt_clock_next_exact(&walk->clock, walk->note, walk->run_end);
	stop->estimate = walk->estimate;
	stop->earliest =
		stop->what & (STOP_INSTRUCTION | STOP_BRANCH) ? walk->earliest : walk->clock.exact;
	stop->latest = walk->latest;
	stop->cycles_overshoot = walk->settled > walk->latest;
	stop->astray = walk->clock.astray;
}

static void count_cycles(struct walk *walk, struct pt_stop *stop, bool settles)
{
	stop->has_ipc = !walk->clock.counts_cycles;
	if (stop->what & STOP_ERROR) {
		walk->settled_cycles = walk->clock.cycles;
	} else if (settles && walk->clock.cycles_fresh) {
		walk->settled_cycles = walk->clock.cycles;
		walk->clock.cycles_fresh = false;
		stop->has_ipc = true;
	}
	stop->insns = walk->insns;
	stop->cycles = walk->settled_cycles;
	if (itrace_has_any(&walk->query->itrace, "A")) {
		stop->cycles = walk->latest_cycles;
		stop->has_ipc = true;
	}
}

/* Where a whole CPU is traced, the thread changes with the branch into the scheduler's switch. */
static unsigned int thread_at(const struct walk *walk, const struct pt_stop *stop)
{
	const GArray *insns = walk->buffer->insns;
	unsigned int index = walk->next_insn - (stop->size != 0);

	if (!walk->trace->run->layout.whole_cpus || index >= insns->len)
		return walk->note->tid;
	return g_array_index(insns, struct step, index).tid;
}

/* The defect: perf waits there for a switch out, but the last switch in comes first, and wakes
 * nobody. */
static bool stalls(const struct walk *walk, const struct pt_stop *stop)
{
	return walk->trace->run->layout.whole_cpus && stop->what & STOP_BRANCH &&
	       thread_at(walk, &(struct pt_stop){ 0 }) != stop->tid && stop->size &&
	       walk->next_insn < walk->buffer->insns->len && walk->switched_in &&
	       quirk_on(walk->quirks, QUIRK_PT_SWITCH_STALLS);
}

/* A buffer's first stop always passes; `perf script` then looks at the ranges once more. */
static bool passes(struct walk *walk, const struct pt_stop *stop)
{
	const struct slice *slice = &walk->query->slice;
	uint64_t time = tsc_to_ns(stop->estimate);
	bool first = !walk->begun;

	walk->begun = true;
	if (!slice->count || stop->what & STOP_ERROR)
		return true;
	if (first)
		return time >= slice->ranges[0].start;
	while (walk->range < slice->count && time > slice->ranges[walk->range].end)
		walk->range++;
	walk->done = walk->range == slice->count;
	if (walk->done || walk->range < walk->entered || time >= slice->ranges[walk->range].start) {
		walk->entered = walk->range + 1;
		return !walk->done;
	}
	if (walk->leaps <= walk->range)
		walk->leap_to = pt_last_psb_before(walk->note, walk->clock.end,
						   slice->ranges[walk->range].start);
	walk->leaps = walk->range + 1;
	return false;
}

void walk_stop(struct walk *walk, struct pt_stop stop, bool settles)
{
	if (walk->done || walk->leap_to)
		return;
	if (settles)
		walk_settle(walk);
	count_cycles(walk, &stop, settles);
	date(walk, &stop);
	if (walk->trace->options.events && !(stop.what & STOP_IFLAG) && !walk->iflag)
		stop.flags |= FLAG_INTERRUPTS_OFF;
	stop.tid = thread_at(walk, &stop);
	stop.ratio = walk->clock.ratio;
	stop.stretch = walk->stretch;
	stop.position = walk->psb->position;
	if (passes(walk, &stop))
		g_array_append_val(walk->stops, stop);
	if (!(stop.what & STOP_ERROR) && tsc_to_ns(stop.estimate) >= tsc_to_ns(walk->switched_in))
		walk->switched_in = 0;
	walk->done |= stalls(walk, &stop);
}
