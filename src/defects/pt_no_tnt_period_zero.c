// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/sampler.h"

static bool applies(const struct sampler *sampler)
{
	return sampler->info->no_tnt && !sampler->query->itrace.quick;
}

static void edit_sample(struct edit *edit)
{
	if (edit->sample->kind == EVENT_INSTRUCTION && edit_wanted(edit))
		edit->sample->period = 0;
}

DEFINE_DEFECT(
	pt_no_tnt_period_zero, .name = "pt-no-tnt-period-zero", .area = AREA_PT,
	.summary =
		"Recorded with notnt and decoded without q, instruction samples have a period of 0.",
	.trigger = "`notnt`, decoded with `i` but no `q`",
	.wrong = "perf decodes as under `q`, but gives each sample the period 0 and not 1.",
	.right = "Each instruction sample has the period 1, as under `q`.",
	.reason =
		"perf-intel-pt(1), \"TNT Disable\", says that `notnt` forces the option `q`. So the samples must be the same with and without that letter.",
	.cause = "intel_pt_alloc_queue()",
	.fix = "In `util/intel-pt.c`, `intel_pt_alloc_queue()` forces quick mode only in the decoder's parameters. Force it in the session's itrace options instead, before they are copied there. `intel_pt_synth_instruction_sample()` reads those to choose the period.",
	.fix_tried_on = "7.3.8", .seen_in = "6.1, 6.12, 7.3", .example = "packets.sim-pt.no-tnt-ib",
	.applies = applies, .edit_sample = edit_sample);
