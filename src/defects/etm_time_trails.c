// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/sampler.h"

static bool applies(const struct sampler *sampler)
{
	return sampler->end_time && sampler->timed;
}

static void edit_sample(struct edit *edit)
{
	if (edit->estimate < edit->sample->time && edit_wanted(edit))
		edit_expect_estimate(edit);
}

DEFINE_DEFECT(
	etm_time_trails, .name = "etm-time-trails", .area = AREA_CORESIGHT,
	.summary = "From the second timestamp on, samples are dated one timestamp too early.",
	.trigger = "Periodic timestamps",
	.wrong = "From the second on, samples are dated before the timestamp that precedes them.",
	.right = "A sample is dated no earlier than the timestamp before it.",
	.reason =
		"A timestamp dates what comes before it in the trace (OpenCSD's `trc_gen_elem_types.h`). Code that follows it has run at that time or later.",
	.cause = "cs_etm_decoder__do_soft_timestamp()",
	.fix = "In `util/cs-etm-decoder/cs-etm-decoder.c`, `cs_etm_decoder__do_soft_timestamp()` counts up from the timestamp before the latest, although the range follows the latest. Give the range the latest timestamp instead, which is in `next_cs_timestamp`.",
	.fix_tried_on = "7.3.8", .seen_in = "6.12, 7.3",
	.example = "coresight.sim-etm.time-periodic", .applies = applies,
	.edit_sample = edit_sample);
