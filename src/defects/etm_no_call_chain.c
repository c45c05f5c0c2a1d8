// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/sampler.h"

static bool applies(const struct sampler *sampler)
{
	return sampler->query->itrace.chain_size;
}

static void edit_sample(struct edit *edit)
{
	if (edit->sample->chain && edit_wanted(edit))
		edit->sample->chain = NULL;
}

DEFINE_DEFECT(
	etm_no_call_chain, .name = "etm-no-call-chain", .area = AREA_CORESIGHT,
	.summary = "CoreSight samples get no call chain under g.", .trigger = "`--itrace=ig`",
	.wrong = "Samples have no call chain.",
	.right = "Each instruction sample has its thread's call chain.",
	.reason =
		"perf-script(1), under `--itrace`, says that `g` synthesizes a call chain for instruction samples.",
	.cause = "cs_etm__synth_instruction_sample()", .commit = "41a7388d0734", .fixed = "7.3",
	.seen_in = "6.1, 6.12", .example = "stacks.sim-etm.chain-recursion-usual",
	.applies = applies, .edit_sample = edit_sample);
