// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/defect.h"
#include "src/model/perf_format.h"
#include "src/model/record.h"

static bool applies(const struct record_options *options)
{
	return !(record_sample_type(options) & PERF_SAMPLE_TIME);
}

DEFINE_DEFECT(
	sample_time_all_ones, .name = "sample-time-all-ones", .area = AREA_RECORDING,
	.in_recorder = true,
	.summary = "If samples carry no time, the header's sample times are 2^64-1 instead of 0.",
	.trigger = "Samples without times", .wrong = "The header's sample times are 2^64-1, not 0.",
	.right = "Both times are 0.",
	.reason =
		"perf's `perf.data-file-format.txt` says that HEADER_SAMPLE_TIME holds the times of the first and the last sample. perf's readers take two zeros for no times, and 2^64-1 for a real time.",
	.cause = "set_timestamp_boundary()",
	.fix = "A sample without a time is parsed with all bits of its time set. In `builtin-record.c`, make `set_timestamp_boundary()` return at once for that value.",
	.fix_tried_on = "7.3.8", .seen_in = "6.1, 6.12, 7.3",
	.example = "sample-time.live.header-untimed", .breaks_sample_times = applies,
	.sample_time = UINT64_MAX);
