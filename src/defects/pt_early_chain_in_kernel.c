// SPDX-License-Identifier: GPL-2.0-only
#include <linux/perf_event.h>

#include "src/model/sampler.h"

/* Without times, a sample's own trace is decoded first, unless perf has not found it. */
static bool applies(const struct sampler *sampler)
{
	return sampler->query->itrace.chain_size;
}

static void edit_sample(struct edit *edit)
{
	if (edit->sample->kind == EVENT_SAMPLE && edit->sample->chain && edit->first &&
	    (edit->sampler->timed ||
	     (edit->sampler->info->piped &&
	      quirk_on(edit->sampler->quirks, DEFECT(pt_piped_samples_ignored)))) &&
	    edit_wanted(edit))
		edit->sample->chain =
			u64_list_intern((uint64_t[]){ PERF_CONTEXT_KERNEL, edit->sample->ip }, 2);
}

DEFINE_DEFECT(
	pt_early_chain_in_kernel, .name = "pt-early-chain-in-kernel", .area = AREA_PT,
	.summary =
		"Under G, a sample that comes before all decodable trace is marked as the kernel's.",
	.trigger = "`G`, and a sample before the first PSB",
	.wrong =
		"A user address is marked as the kernel's: the kernel's start is looked up only when decoding begins.",
	.right = "The call chain marks a user address as user space.",
	.reason =
		"A chain's context marker tells perf where to look up the addresses after it. The sample's own record says that it was taken in user space, and later samples are marked so.",
	.cause = "intel_pt_add_callchain()",
	.fix = "In `util/intel-pt.c`, `intel_pt_add_callchain()` passes on the kernel's start address, which is still 0 before the decoder has first run. Have it get that address from `machine__kernel_start()` instead. Do not store it early, since `intel_pt_run_decoder()` takes the 0 as its cue to set up the handling of switches.",
	.fix_tried_on = "7.3.8", .seen_in = "6.1, 6.12, 7.3",
	.example = "stacks.sim-pt.added-early", .applies = applies, .edit_sample = edit_sample);
