// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/defect.h"

DEFINE_DEFECT(
	percent_range_rounded, .name = "percent-range-rounded", .area = AREA_RECORDING,
	.summary =
		"After 104 days of uptime, the bounds of a percent range are rounded to several nanoseconds.",
	.trigger = "`--time` with a percent range, at times past 2^53 ns (104 days)",
	.wrong =
		"Samples at the edges are lost, even of `0%-100%`: the start is added in `double`.",
	.right =
		"The bounds are exact to the nanosecond at any uptime, and `0%-100%` has every sample.",
	.reason =
		"perf-script(1) says that a percent range selects that slice of the time. The slice from 0% to 100% leaves nothing out.",
	.cause = "set_percent_time()",
	.fix = "In `util/time-utils.c`, `set_percent_time()` adds a rounded `double` to the start time, which makes the sum a `double` too. Convert the rounded offset to a 64-bit integer before adding it, for both bounds.",
	.fix_tried_on = "7.3.8", .seen_in = "6.1, 6.12, 7.3",
	.example = "timing.sim-pt.percent-long-uptime");
