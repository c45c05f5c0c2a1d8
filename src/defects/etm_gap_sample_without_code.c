// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/sampler.h"

static bool applies(const struct sampler *sampler)
{
	return sampler->query->itrace.branch_stack_size;
}

static void edit_sample(struct edit *edit)
{
	if (edit->sample->kind == EVENT_INSTRUCTION && edit->item.kind != ITEM_RANGE &&
	    edit_wanted(edit))
		edit->sample->code = NULL;
}

DEFINE_DEFECT(
	etm_gap_sample_without_code, .name = "etm-gap-sample-without-code", .area = AREA_CORESIGHT,
	.summary =
		"Under l, the sample before a gap in CoreSight trace lacks the bytes of its instruction.",
	.trigger = "`--itrace=il`",
	.wrong = "The sample before a gap lacks its instruction's bytes.",
	.right = "It has the bytes of its own instruction, like any other instruction sample.",
	.reason =
		"perf-script(1) says that `insn` gives the instruction's bytes when a trace is decoded. perf has read that code to decode the range.",
	.cause = "cs_etm__synth_instruction_sample()", .commit = "68ca50bc0fa6", .fixed = "7.3",
	.backports = "6.12.122 7.2.13", .seen_in = "6.1",
	.example = "stacks.sim-etm.branches-usual-calm", .applies = applies,
	.edit_sample = edit_sample);
