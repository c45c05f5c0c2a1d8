// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/pt_walk.h"

static bool applies(const struct sampler *sampler)
{
	return sampler->end_time && sampler->timed;
}

static void edit_sample(struct edit *edit)
{
	if (edit->pt->estimate > edit->pt->latest && edit->pt->cycles_overshoot &&
	    edit_wanted(edit))
		edit_expect_estimate(edit);
}

DEFINE_DEFECT(
	pt_cyc_overshoots, .name = "pt-cyc-overshoots", .area = AREA_PT,
	.summary = "Times from CYC packets run past the next TSC or MTC packet.",
	.trigger = "CYC timing, above all across a change of ratio",
	.wrong =
		"Samples are dated after the next timing packet, by tens of ticks where one measured rate spans two ratios. Elsewhere, rounding can take them one tick past it.",
	.right = "No sample is dated later than the next TSC or MTC packet.",
	.reason =
		"By the SDM (\"Timestamp Counter (TSC) Packet\"), the instructions of all earlier packets ran before a TSC packet's time. Cycles serve only to estimate the time between two TSC or MTC packets (\"Tracking Time\").",
	.cause = "intel_pt_calc_cyc_timestamp()",
	.fix = "In `util/intel-pt-decoder/intel-pt-decoder.c`, add a helper that uses `intel_pt_pkt_lookahead()` to find the time of the next TSC or MTC packet, and keeps it until the decoder gets there. If the buffer has no such packet, it takes the tick before the buffer's reference time. In `intel_pt_calc_cyc_timestamp()`, limit the new time to that.",
	.fix_tried_on = "7.3.8", .seen_in = "6.1, 6.12, 7.3",
	.example = "timing.sim-pt.changing-ratio", .applies = applies, .edit_sample = edit_sample);
