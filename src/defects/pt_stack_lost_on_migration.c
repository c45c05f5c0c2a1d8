// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/sampler.h"

static bool applies(const struct sampler *sampler)
{
	return query_needs_stacks(sampler->query);
}

static void edit_branch(struct edit *edit)
{
	if (edit->stacks->queue && edit->stacks->queue != edit->item.queue + 1 && edit_wanted(edit))
		stacks_clear(edit->stacks);
}

DEFINE_DEFECT(
	pt_stack_lost_on_migration, .name = "pt-stack-lost-on-migration", .area = AREA_PT,
	.summary = "With per-CPU buffers, a thread's call depth starts again at 0 on each new CPU.",
	.trigger = "A thread changes CPU in a full per-CPU trace",
	.wrong =
		"Its call trace, call chain and branch stack start anew: another buffer is taken for a gap.",
	.right =
		"The thread's call depth, call chain and branch stack go on from where they were on the last CPU.",
	.reason =
		"A thread's open calls stay open when it moves, and a full trace has no gap there. perf-script(1) says that `callindent` shows the depth of the stack, and a per-thread trace of the same run keeps it.",
	.cause = "intel_pt_get_buffer()",
	.fix = "In `util/intel-pt.c`, `intel_pt_get_buffer()` gives each queue a different trace number, and `thread_stack__event()` takes a new number for a gap. Give all queues the same number, other than 0, unless the trace is in snapshots or samples. Those can have gaps, and keep their own numbers.",
	.fix_tried_on = "7.3.8", .seen_in = "6.1, 6.12, 7.3",
	.example = "branch-filter.sim-pt.nesting-scheduled-two-cpus", .applies = applies,
	.edit_branch = edit_branch);
