// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/sampler.h"

static void edit_item(struct edit *edit)
{
	struct trace_item *item = &edit->item;

	if (item->flags & FLAG_CONDITIONAL && item->flags & FLAG_TRACE_END && edit_wanted(edit))
		item->ip = item->addr ?: item->ip + item->size;
}

/* A reader's instruction has no target, and gets its branch's only as it is sampled. */
static void edit_sample(struct edit *edit)
{
	if (edit->pt || edit->sample->kind != EVENT_INSTRUCTION)
		return;
	edit_item(edit);
	edit->sample->ip = edit->item.ip;
}

DEFINE_DEFECT(
	pt_filter_exit_misplaced, .name = "pt-filter-exit-misplaced", .area = AREA_PT,
	.summary =
		"A conditional branch that leaves an address filter is reported at its target's address.",
	.trigger = "A taken conditional branch out of an address filter",
	.wrong =
		"The branch and its instruction sample have the target's address, not their own, as other branches out of a filter do.",
	.right =
		"The samples have the branch's own address, and the branch sample has the target as its destination.",
	.reason =
		"perf-intel-pt(1) says that these samples look like those of the hardware events `branches` and `instructions`. The target lies outside the filter, so no instruction there was traced.",
	.cause = "intel_pt_walk_tip()",
	.fix = "In `util/intel-pt-decoder/intel-pt-decoder.c`, `intel_pt_walk_tip()` handles a conditional branch that leaves a filter. It moves the decoder to the target before it notes the branch's source. Swap those two assignments.",
	.fix_tried_on = "7.3.8", .seen_in = "6.1, 6.12, 7.3",
	.example = "gaps.sim-pt.filter-conditional", .edit_item = edit_item,
	.edit_sample = edit_sample);
