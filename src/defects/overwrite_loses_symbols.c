// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/defect.h"

DEFINE_DEFECT(
	overwrite_loses_symbols, .name = "overwrite-loses-symbols", .area = AREA_RECORDING,
	.summary =
		"With --overwrite and no times, samples are read before their mappings and get no symbol.",
	.trigger = "`record --per-thread --overwrite`",
	.wrong = "Every symbol is unknown, although nothing was overwritten.",
	.right = "The samples have their symbols, as they do with `-T`.",
	.reason =
		"perf-record(1) says that `--overwrite` loses the oldest records when the buffer is full. It was not full, and the file has the mappings.",
	.cause = "evsel__config()",
	.fix = "An overwritten ring is saved with its newest record first, so only times can put the mappings before the samples. In `util/evsel.c`, `evsel__config()` leaves the time out of a per-thread recording unless `-T` was given. Make it treat `--overwrite` like `-T` there, so that only `--no-timestamp` turns times off.",
	.fix_tried_on = "7.3.8", .seen_in = "6.1, 6.12, 7.3",
	.example = "sample-count.live.overwrite-untimed");
