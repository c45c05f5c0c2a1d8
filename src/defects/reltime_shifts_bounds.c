// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/defect.h"

DEFINE_DEFECT(
	reltime_shifts_bounds, .name = "reltime-shifts-bounds", .area = AREA_RECORDING,
	.summary = "--reltime adds the first sample's time to percent ranges and to an open end.",
	.trigger = "`script --reltime --time` with a percent range or an open end",
	.wrong =
		"The first sample's time is added to bounds that do not count from it, so nothing is shown.",
	.right =
		"A percent range selects the same samples as without `--reltime`, and an open end stays open.",
	.reason =
		"perf-script(1) says under `--time` that without a stop time the analysis goes to the end of the file, and that a percent range is a slice of the recording. `--reltime` only makes times count from the start.",
	.cause = "perf_time__parse_for_ranges_reltime()",
	.fix = "In `util/time-utils.c`, `perf_time__parse_for_ranges_reltime()` adds the first sample's time to both bounds of each range. Do not add it to percent ranges, which are absolute already. Do not add it to an end of 0 either, which stands for an open end.",
	.fix_tried_on = "7.3.8", .seen_in = "6.1, 6.12, 7.3",
	.example = "sample-time.live.reltime-from");
