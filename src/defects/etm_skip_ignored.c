// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/sampler.h"

static bool applies(const struct sampler *sampler)
{
	return sampler->query->itrace.skip;
}

static void edit_sample(struct edit *edit)
{
	edit->skipped = edit->skipped && !edit_wanted(edit);
}

DEFINE_DEFECT(
	etm_skip_ignored, .name = "etm-skip-ignored", .area = AREA_CORESIGHT,
	.summary = "CoreSight ignores --itrace=sN.", .trigger = "`sN`",
	.wrong = "Nothing is skipped.", .right = "The first N samples are left out.",
	.reason =
		"perf-script(1), under `--itrace`, says that `s` skips an initial number of events, and names instructions and branches among them.",
	.cause = "cs_etm__synth_branch_sample(), cs_etm__synth_instruction_sample()",
	.fix = "In `util/cs-etm.c`, add a count of samples to `struct cs_etm_auxtrace`. In `cs_etm__synth_instruction_sample()`, and after the filter in `cs_etm__synth_branch_sample()`, count the sample and leave it out if it is among the first `initial_skip`. `intel_pt_skip_event()` does the same for Intel PT.",
	.fix_tried_on = "7.3.8", .seen_in = "6.1, 6.12, 7.3", .example = "flow.sim-etm.skip-first",
	.applies = applies, .edit_sample = edit_sample);
