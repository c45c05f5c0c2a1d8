// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/defect.h"

DEFINE_DEFECT(
	read_ends_inheritance, .name = "read-ends-inheritance", .area = AREA_RECORDING,
	.in_recorder = true,
	.summary =
		"A group with :S is not inherited, so threads and children go unsampled without a warning.",
	.trigger = "A group with `:S`",
	.wrong = "Threads and children go unsampled, without a warning.",
	.right = "Threads and children are sampled too.",
	.reason =
		"perf-record(1) has `--no-inherit` to keep child tasks from inheriting counters, so without it they inherit them.",
	.cause = "evsel__config()", .commit = "90035d3cd876", .fixed = "6.13",
	.seen_in = "6.1, 6.12", .example = "sample-count.live.inherited-leader");
