// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/defect.h"

DEFINE_DEFECT(
	pt_sleep_state_lost, .name = "pt-sleep-state-lost", .area = AREA_PT,
	.summary = "A pwre sample with no MWAIT packet before it has C-state 0.",
	.trigger = "A PWRE packet with no MWAIT before it, as when only user space is traced",
	.wrong =
		"The `pwre` sample has C-state 0: the decoder stores the payload as that of a PWRX.",
	.right = "The `pwre` sample has the C-state and the sub C-state of its packet.",
	.reason =
		"By the SDM (\"Power Entry (PWRE) Packet\"), the packet names the state that is entered, also where no MWAIT asked for it. perf-intel-pt(1) says that `pwre` shows that transition.",
	.cause = "intel_pt_walk_trace()",
	.fix = "In `util/intel-pt-decoder/intel-pt-decoder.c`, `intel_pt_walk_trace()` handles a PWRE packet that follows no MWAIT. Store its payload in the state's field for PWRE, and not in the one for PWRX.",
	.fix_tried_on = "7.3.8", .seen_in = "6.1, 6.12, 7.3", .example = "cbr.sim-pt.sleeps-tsc-p");
