// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/sampler.h"

static bool applies(const struct sampler *sampler)
{
	return sampler->query->nesting || sampler->query->itrace.chain_size;
}

static void edit_sample(struct edit *edit)
{
	if (edit->sample->kind != EVENT_BRANCH || !(edit->sample->flags & FLAG_TRACE_END) ||
	    !edit_wanted(edit))
		return;
	stacks_clear(edit->stacks);
	/* Only such a branch gives the thread a stack, without which no return is indented. */
	if (!edit->stacks->has_branched)
		edit->sample->depth = 0;
}

DEFINE_DEFECT(
	etm_nesting_lost_at_gaps, .name = "etm-nesting-lost-at-gaps", .area = AREA_CORESIGHT,
	.summary =
		"A CoreSight call trace starts again at depth 0 after each system call or interrupt.",
	.trigger = "A call trace or a call chain across a system call",
	.wrong = "The depth starts again at 0.",
	.right = "A thread keeps its depth and its call chain across code that is not traced.",
	.reason =
		"perf-script(1) says that `callindent` reflects the stack depth, and a system call returns with the stack as it was. perf keeps the stack there for Intel PT.",
	.cause = "cs_etm__flush(), cs_etm__get_data_block()",
	.fix = "In `util/cs-etm.c`, take the flush of the thread's stack out of `cs_etm__flush()`. Where tracing begins again, have `cs_etm__add_stack_event()` pass the trace begin to `thread_stack__event()` and empty only the last branches, which needs a small function in `util/thread-stack.c`. Flush the calls there only if the gap was an overflow or a bad packet, which `cs_etm_decoder__buffer_discontinuity()` can note in the packet. In `cs_etm__get_data_block()`, flush all stacks and change the trace number only around an AUX record that is truncated, partial or overwritten, or if several CPUs are decoded without times.",
	.fix_tried_on = "7.3.8", .since = "6.13", .seen_in = "7.3",
	.example = "branch-filter.sim-etm.nesting-syscalls-callindent-cr", .applies = applies,
	.edit_sample = edit_sample);
