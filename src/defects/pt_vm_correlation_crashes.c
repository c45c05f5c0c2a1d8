// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/defect.h"

DEFINE_DEFECT(
	pt_vm_correlation_crashes, .name = "pt-vm-correlation-crashes", .area = AREA_PT,
	.summary = "perf inject --vm-time-correlation crashes on any file that perf record writes.",
	.trigger = "`inject --vm-time-correlation`, on a file with any of the kernel's records",
	.wrong =
		"Segmentation fault. The command clears its table of handlers, and nothing fills in the usual ones any more.",
	.right =
		"It exits with 0, and has turned the guest's TSC packets into the host's time, unless it is a dry run.",
	.reason =
		"perf-inject(1) says that the option updates those timestamps in place. perf 6.1 does so with the same file.",
	.cause = "__cmd_inject()",
	.fix = "In `builtin-inject.c`, `__cmd_inject()` fills the tool with zeros for this option, and then sets a few handlers. Call `perf_tool__init()` with ordered events in place of that clearing, so that all other records have their default handlers.",
	.fix_tried_on = "7.3.8", .since = "6.12", .seen_in = "6.12, 7.3",
	.example = "inject.sim-pt-packets.vm-time-found-usual");
