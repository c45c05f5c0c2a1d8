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
		edit->sample->known &= ~(uint64_t)FIELD_CODE;
}

DEFINE_DEFECT(
	etm_gap_sample_x86_length, .name = "etm-gap-sample-x86-length", .area = AREA_CORESIGHT,
	.summary =
		"A dlfilter gets as many bytes for the sample before a gap as an x86 instruction would have there.",
	.trigger = "`--itrace=il`, read by a dlfilter on x86",
	.wrong =
		"perf fetches the bytes of the sample before a gap as those of an x86 instruction. Under this defect, they alone are not compared.",
	.right = "It gets the four bytes of the A64 instruction.",
	.reason = "Each A64 instruction has four bytes, whichever machine decodes the trace.",
	.cause = "perf_sample__fetch_insn()", .commit = "68ca50bc0fa6", .since = "6.14",
	.fixed = "7.3", .backports = "7.2.13", .seen_in = "6.14.0, 6.18.2",
	.example = "stacks.sim-etm.branches-usual-calm", .applies = applies,
	.edit_sample = edit_sample);
