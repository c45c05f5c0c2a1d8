// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/defect.h"

DEFINE_DEFECT(
	read_mixes_threads, .name = "read-mixes-threads", .area = AREA_RECORDING,
	.summary = "With :S, a period is the difference from another task's value on the same CPU.",
	.trigger = "One event with `:S`, and children",
	.wrong = "A period is the difference from another task's value, and can be near 2^64.",
	.right = "A period is the rise of the counter in the sample's own task.",
	.reason =
		"Each task counts with its own copy of an inherited event. The difference between two tasks' values counts nothing.",
	.cause = "deliver_sample_value()", .commit = "80c281fca252", .fixed = "6.13",
	.seen_in = "6.1, 6.12", .example = "sample-count.live.inherited-read");
