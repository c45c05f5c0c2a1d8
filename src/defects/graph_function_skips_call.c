// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/defect.h"

DEFINE_DEFECT(
	graph_function_skips_call, .name = "graph-function-skips-call", .area = AREA_PT,
	.summary = "--graph-function misses a call that directly follows one that it has shown.",
	.trigger = "`--call-trace --graph-function`, with two such calls in a row",
	.wrong =
		"The second call and its callees are missing. The row that ends one graph cannot begin the next.",
	.right = "Each call of a named function is shown, with its callees.",
	.reason =
		"perf-script(1) says that `--graph-function` shows the named functions and their callees. It makes no exception for a call that follows another.",
	.cause = "show_event()",
	.fix = "In `builtin-script.c`, `show_event()` drops the sample at which the depth is back at the graph's entry. Have it only end the graph there, and go on to compare that same sample's function with the names.",
	.fix_tried_on = "7.3.8", .seen_in = "6.1, 6.12, 7.3",
	.example = "text.sim-pt.graph-function-twice");
