// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/defect.h"

DEFINE_DEFECT(
	raw_without_times, .name = "raw-without-times", .area = AREA_RECORDING, .in_recorder = true,
	.summary =
		"-R alone does not add the counter's value, time_enabled and time_running, as was proposed.",
	.trigger = "`record -R`",
	.wrong =
		"Samples lack the counter's value, `time_enabled` and `time_running`. Adding them was proposed, and is in no release.",
	.right = "Each sample has the counter's value, `time_enabled` and `time_running`.",
	.reason =
		"A multiplexed counter cannot be scaled without both times. This is a proposal only: perf-record(1) promises them for `:S` with `--running-time`, and not for `-R`.",
	.cause = "evsel__config()",
	.fix = "In `util/evsel.c`, `evsel__config()` sets the sample bits for raw samples. Also set the READ bit there, call `evsel__set_sample_id()`, and add both total times to the read format. Older kernels refuse READ on an inherited event, so they need a fallback.",
	.fix_tried_on = "7.3.8", .seen_in = "6.1, 6.12, 7.3",
	.example = "raw-samples.live.times-from-raw-alone");
