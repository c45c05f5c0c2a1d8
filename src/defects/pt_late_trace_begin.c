// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/pt_walk.h"

static bool applies(const struct sampler *sampler)
{
	return sampler->end_time && sampler->timed;
}

static void edit_sample(struct edit *edit)
{
	if (edit->pt->estimate > edit->pt->latest && !edit->pt->cycles_overshoot &&
	    edit_wanted(edit))
		edit_expect_estimate(edit);
}

DEFINE_DEFECT(
	pt_late_trace_begin, .name = "pt-late-trace-begin", .area = AREA_PT,
	.summary = "After fast code, a trace begin is dated later than the next timing packet.",
	.trigger = "Code at under two cycles an instruction, and then a return from the kernel",
	.wrong = "The trace begin is dated after the next timing packet.",
	.right = "The return to user code is dated no later than the next TSC or MTC packet.",
	.reason =
		"By the SDM (\"Timestamp Counter (TSC) Packet\"), the instructions of all earlier packets ran before a TSC packet's time. A later estimate makes time go backwards, and can put the sample after a switch to another thread.",
	.cause = "intel_pt_est_timestamp()",
	.fix = "In `util/intel-pt-decoder/intel-pt-decoder.c`, add a helper that uses `intel_pt_pkt_lookahead()` to find the time of the next TSC or MTC packet, and keeps it until the decoder gets there. If the buffer has no such packet, it takes the tick before the buffer's reference time. In `intel_pt_est_timestamp()`, limit the estimate to that, but not to less than the time from which it starts.",
	.fix_tried_on = "7.3.8", .seen_in = "6.1, 6.12, 7.3", .example = "timing.sim-pt.fast-code",
	.applies = applies, .edit_sample = edit_sample);
