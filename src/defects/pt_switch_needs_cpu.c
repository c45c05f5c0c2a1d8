// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/sampler.h"

static bool applies(const struct sampler *sampler)
{
	return sampler->info->has_switches_without_cpu;
}

DEFINE_DEFECT(
	pt_switch_needs_cpu, .name = "pt-switch-needs-cpu", .area = AREA_PT,
	.summary =
		"Switch records without a CPU, as --per-thread --switch-events makes them, end decoding.",
	.trigger = "`record --per-thread --switch-events`",
	.wrong = "`script` exits with 234 at the first switch record, which has no CPU.",
	.right = "The trace is decoded to its end, as it is without the switch records.",
	.reason =
		"perf-record(1) offers both options, and `perf record` accepts them together. A per-thread buffer belongs to one thread, so decoding it needs no CPU.",
	.cause = "intel_pt_context_switch()",
	.fix = "In `util/intel-pt.c`, `intel_pt_context_switch()` tries to note the current thread of CPU -1, which fails. Have it return success at once if the record has no CPU and the buffers are not per CPU.",
	.fix_tried_on = "7.3.8", .seen_in = "6.1, 6.12, 7.3",
	.example = "switch-events.sim-pt.per-thread", .applies = applies, .ending = "exit 234");
