// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/defect.h"

DEFINE_DEFECT(
	text_begin_hides_end, .name = "text-begin-hides-end", .area = AREA_PT,
	.summary = "A sample that both begins and ends tracing is printed as a trace begin alone.",
	.trigger =
		"`-F flags` or `--call-ret-trace` on a sample that both begins and ends tracing, as `notnt` gives when it leaves a filter",
	.wrong =
		"It reads `tr strt jmp`, like a plain trace begin. Earlier perfs print the flags `bBE`.",
	.right = "The text shows both the begin and the end, as in `bBE`.",
	.reason =
		"perf-script(1), under `--fields`, gives a letter to each flag, and names only for known combinations. `tr strt` stands for `bB`, which lacks the end.",
	.cause = "sample_flags_to_name()",
	.fix = "In `util/trace-event-scripting.c`, have `sample_flags_to_name()` return 0 at once if both the begin and the end flag are set. Its caller then prints the letters.",
	.fix_tried_on = "7.3.8", .since = "6.15", .seen_in = "6.18.2, 7.3",
	.example = "packets.sim-pt.no-tnt-filter-text");
