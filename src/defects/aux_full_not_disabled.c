// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/defect.h"
#include "workloads/selftest/names.h"

static bool breaks_on(enum arch arch, unsigned int cpu)
{
	return cpu == 0;
}

DEFINE_DEFECT(
	aux_full_not_disabled, .name = "aux-full-not-disabled", .area = AREA_KERNEL,
	.summary = "On CPU 0, a trace event whose buffer is full is not disabled.",
	.trigger = "A trace fills its AUX area on CPU 0",
	.wrong =
		"The event stays enabled, and traces again as soon as the reader makes room. The kernel sets `pending_disable` to the CPU's number, and tests it as a flag.",
	.right = "It is disabled until the reader enables it, as on any other CPU.",
	.reason =
		"perf-intel-pt(1), \"Buffer handling\", says that the event is disabled when the driver has to wait for room. That is why perf enables it again after each copy.",
	.cause = "perf_aux_output_end()", .commit = "1476b218327b", .since = "6.1",
	.fixed = "6.16-rc4", .seen_in = "6.1.176, 6.12.117, 6.12.122",
	.example = "abi.vm-pt.aux-full", .rule = RULE_STAYS_DISABLED, .breaks_on = breaks_on);
