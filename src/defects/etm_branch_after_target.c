// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/sampler.h"

static bool applies(const struct sampler *sampler)
{
	return sampler->query->itrace.instructions && sampler->query->itrace.branches;
}

DEFINE_DEFECT(
	etm_branch_after_target, .name = "etm-branch-after-target", .area = AREA_CORESIGHT,
	.summary =
		"A branch sample comes after the instruction samples of the code that it leads to.",
	.trigger = "`i` and `b` together",
	.wrong = "A branch comes after the instructions that it leads to.",
	.right = "A branch sample comes before the instruction samples of its target.",
	.reason =
		"The branch runs before the code that it leads to. perf gives the samples of Intel PT in that order.",
	.cause = "cs_etm__sample()",
	.fix = "In `util/cs-etm.c`, `cs_etm__sample()` makes the instruction samples of the new range, and then the branch sample of the previous range. Move the block that makes the branch sample above the block that makes the instruction samples. It must stay after the call of `cs_etm__add_stack_event()`.",
	.fix_tried_on = "7.3.8", .seen_in = "6.1, 6.12, 7.3", .example = "flow.sim-etm.both",
	.applies = applies);
