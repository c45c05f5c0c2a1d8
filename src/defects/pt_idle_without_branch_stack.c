// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/sampler.h"

static bool applies(const struct sampler *sampler)
{
	return sampler->query->itrace.branch_stack_size && !sampler->query->itrace.chain_size;
}

static void edit_sample(struct edit *edit)
{
	if (edit->sample->branches && !edit->item.tid && edit_wanted(edit))
		edit->sample->branches = NULL;
}

DEFINE_DEFECT(
	pt_idle_without_branch_stack, .name = "pt-idle-without-branch-stack", .area = AREA_PT,
	.summary = "Under l without g, the idle task's samples have no branch stack.",
	.trigger = "`l` without `g`, in the idle task",
	.wrong =
		"Its samples have no branch stack: its per-CPU stack counts as missing unless it holds calls.",
	.right = "The idle task's samples have the latest branches of that CPU's idle task.",
	.reason =
		"perf-intel-pt(1) says that `l` adds last branch entries to instruction samples, and makes no exception for the idle task. With `g` as well, perf does give them.",
	.cause = "thread__cpu_stack()",
	.fix = "In `util/thread-stack.c`, `thread__cpu_stack()` reports no stack if the array of calls is missing, which it always is without call chains. Have it do so only if the ring of branches is missing too.",
	.fix_tried_on = "7.3.8", .seen_in = "6.1, 6.12, 7.3",
	.example = "kernel.sim-pt.idle-branch-stack", .applies = applies,
	.edit_sample = edit_sample);
