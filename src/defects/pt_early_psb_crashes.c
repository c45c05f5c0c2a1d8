// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/sampler.h"

static bool applies(const struct sampler *sampler)
{
	return sampler->info->has_long_psb;
}

DEFINE_DEFECT(
	pt_early_psb_crashes, .name = "pt-early-psb-crashes", .area = AREA_PT,
	.summary =
		"A payload that ends like a PSB, directly before the first one, makes perf crash.",
	.trigger = "The bytes `02 82` before a buffer's first PSB, as a snapshot may have them",
	.wrong =
		"Segmentation fault. perf takes the PSB to start two bytes early, meets a bad packet, and walks code before its queue has a state.",
	.right =
		"The PSB is the last 16 bytes of the repeated pattern, and the trace decodes with no error.",
	.reason =
		"In the SDM (\"Decoder Synchronization (PSB+)\"), a PSB is where a decoder finds the packet boundaries. A payload may end in `02 82`, but the packet after a PSB never starts so; libipt too takes the end of the pattern.",
	.cause = "intel_pt_scan_for_psb()",
	.fix = "In `util/intel-pt-decoder/intel-pt-decoder.c`, `intel_pt_scan_for_psb()` takes the first 16 bytes that match. Move the match on by two bytes for as long as the two bytes after it are `02 82` too. Do the same in `intel_pt_next_psb()` and `intel_pt_step_psb()`.",
	.fix_tried_on = "7.3.8", .seen_in = "6.1, 6.12, 7.3",
	.example = "silicon.sim-pt-packets.payload-like-psb", .applies = applies,
	.ending = "signal 11");
