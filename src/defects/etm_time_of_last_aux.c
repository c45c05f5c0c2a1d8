// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/sampler.h"

static bool applies(const struct sampler *sampler)
{
	return sampler->end_time && sampler->timed;
}

static void edit_sample(struct edit *edit)
{
	if (edit_wanted(edit)) {
		edit->estimate = edit->sampler->end_time;
		event_set_time(edit->sample, edit->estimate, edit->estimate);
	}
}

DEFINE_DEFECT(
	etm_time_of_last_aux, .name = "etm-time-of-last-aux", .area = AREA_CORESIGHT,
	.summary = "Every CoreSight sample has the time of the last AUX record.",
	.trigger = "Timed decoding", .wrong = "Every sample has the time of the last AUX record.",
	.right = "A sample is dated between the timestamps on either side of it.",
	.reason =
		"A timestamp dates what comes before it in the trace (OpenCSD's `trc_gen_elem_types.h`), and the file says that these timestamps are on the kernel's clock.",
	.cause = "cs_etm__synth_instruction_sample()", .commit = "a7fe9a443b60", .fixed = "6.5",
	.backports = "6.4.6", .seen_in = "6.1", .example = "coresight.sim-etm.time-insns",
	.applies = applies, .edit_sample = edit_sample);
