// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/defect.h"

DEFINE_DEFECT(
	pt_leap_loses_time, .name = "pt-leap-loses-time", .area = AREA_PT,
	.summary = "After a leap to a later time range inside one record, TSC packets are ignored.",
	.trigger =
		"`--time` with two ranges, a PSB between them in the same AUXTRACE record, and no CYC packets",
	.wrong =
		"The second range is empty or misdated. After the leap the decoder has neither a time nor a reference, and ignores TSC packets.",
	.right = "Each range has its samples, dated by the TSC packets in it.",
	.reason =
		"perf-script(1) allows several ranges in `--time`. A PSB+ has all the state and time that a decoder needs to start there (SDM, \"Decoder Synchronization (PSB+)\").",
	.cause = "intel_pt_fast_forward()",
	.fix = "In `util/intel-pt-decoder/intel-pt-decoder.c`, `intel_pt_fast_forward()` calls `intel_pt_reposition()` for a PSB in the current buffer, which clears the time. After that call, set the decoder's reference timestamp to the buffer's. The next TSC packet then counts, as it does in a new buffer.",
	.fix_tried_on = "7.3.8", .seen_in = "6.1, 6.12, 7.3", .example = "timing.sim-pt.leap-one");
