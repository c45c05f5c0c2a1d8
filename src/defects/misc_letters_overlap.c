// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/defect.h"

DEFINE_DEFECT(
	misc_letters_overlap, .name = "misc-letters-overlap", .area = AREA_RECORDING,
	.summary = "A hypervisor's sample is also marked as the kernel's and as user space's.",
	.trigger = "`script -F misc`, on a sample of the hypervisor",
	.wrong =
		"It shows `KUH`. The CPU's mode is a number, and perf tests it as if it were bits.",
	.right = "It shows `H` alone.",
	.reason =
		"perf-script(1) gives the letter `H` for `PERF_RECORD_MISC_HYPERVISOR`. In `perf_event.h` the mode is one number, under `PERF_RECORD_MISC_CPUMODE_MASK`.",
	.cause = "perf_sample__fprintf_start()",
	.fix = "In `builtin-script.c`, `perf_sample__fprintf_start()` tests whether the misc field has all bits of each mode. For the five modes, mask the field with `PERF_RECORD_MISC_CPUMODE_MASK` and compare it for equality. The other letters stand for single bits, and stay as they are.",
	.fix_tried_on = "7.3.8", .seen_in = "6.1, 6.12, 7.3",
	.example = "samples.sim-samples.modes");
