// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/defect.h"

DEFINE_DEFECT(
	merged_switch_loses_type, .name = "merged-switch-loses-type", .area = AREA_RECORDING,
	.summary = "perf inject -s overwrites the first word of each sample's raw data.",
	.trigger = "`inject -s`",
	.wrong =
		"The word with the tracepoint's id becomes 0, or the thread's id if samples have no CPU. The sample is rewritten in place, and its raw size is stored as 64 bits.",
	.right = "The raw data stays as it was recorded.",
	.reason =
		"perf-inject(1) says that `-s` merges where a task slept with how long it slept. That changes only a sample's time and period.",
	.cause = "perf_event__synthesize_sample()", .fixed = "6.14", .commit = "ad5d76aecdcf",
	.seen_in = "6.1, 6.12", .example = "inject.sim-samples.sched-stat-least");
