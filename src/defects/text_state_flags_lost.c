// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/defect.h"

DEFINE_DEFECT(
	text_state_flags_lost, .name = "text-state-flags-lost", .area = AREA_PT,
	.summary =
		"The flags for a transaction and for the interrupt flag are printed as empty brackets.",
	.trigger = "`-F flags`, in a transaction or with Event Trace",
	.wrong =
		"It reads `()` in place of `(x)`, `(D)` or `(t)`: those bits are cleared before they are tested.",
	.right = "The brackets hold `x`, `D` and `t`, for those of the three flags that are set.",
	.reason =
		"perf-script(1), under `--fields`, says that these three flags are shown apart from the name, as in `jcc (xD)`.",
	.cause = "sample_flags_to_name()",
	.fix = "In `util/trace-event-scripting.c`, `sample_flags_to_name()` saves the three bits and then clears them from the flags. Where it builds the text in brackets, test the saved bits and not the cleared flags.",
	.fix_tried_on = "7.3.8", .since = "6.15", .seen_in = "7.3",
	.example = "text.sim-pt.interrupt-flags");
