// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/defect.h"

DEFINE_DEFECT(
	pt_first_ipc_from_zero, .name = "pt-first-ipc-from-zero", .area = AREA_PT,
	.summary =
		"With MTC but no CYC, decoding that starts mid-trace counts its first cycles from TSC 0.",
	.trigger = "MTC without CYC, and `--time` that starts at a PSB in user code",
	.wrong = "The first IPC counts cycles from TSC 0.",
	.right = "The first IPC counts the cycles since the PSB at which decoding began.",
	.reason =
		"perf-intel-pt(1) defines IPC by the instructions and the cycles since the last update. Both counts must cover the same stretch of the trace.",
	.cause = "intel_pt_walk_psb()",
	.fix = "In `util/intel-pt-decoder/intel-pt-decoder.c`, `intel_pt_walk_psb()` learns from a FUP that tracing is on, but sets no starting point for counting cycles. If tracing was off until then, call `intel_pt_mtc_cyc_cnt_pge()` there, as the code for TIP.PGE does.",
	.fix_tried_on = "7.3.8", .seen_in = "6.1, 6.12, 7.3",
	.example = "timing.sim-pt.ipc-mtc-late-start");
