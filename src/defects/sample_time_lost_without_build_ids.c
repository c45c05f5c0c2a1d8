// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/defect.h"
#include "src/model/record.h"

static bool applies(const struct record_options *options)
{
	return options->no_build_ids;
}

DEFINE_DEFECT(
	sample_time_lost_without_build_ids, .name = "sample-time-lost-without-build-ids",
	.area = AREA_RECORDING, .in_recorder = true,
	.summary =
		"With -B, the header's sample times are 0 although --timestamp-boundary asks for them.",
	.trigger = "`record -B --timestamp-boundary`",
	.wrong = "The header's sample times are 0, although asked for.",
	.right = "The header has the times of the first and the last sample.",
	.reason =
		"perf-record(1) says that `--timestamp-boundary` records the time of the first and last samples, and names no exception.",
	.cause = "record__finish_output()",
	.fix = "In `builtin-record.c`, `record__finish_output()` reads the file again only for the sake of build ids, and that pass also finds the sample times. Make it run the pass for `--timestamp-boundary` too.",
	.fix_tried_on = "7.3.8", .seen_in = "6.1, 6.12, 7.3",
	.example = "sample-time.live.header-no-build-ids", .breaks_sample_times = applies);
