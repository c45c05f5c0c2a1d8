// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/defect.h"
#include "workloads/selftest/names.h"

static bool breaks_on(enum arch arch, unsigned int cpu)
{
	return arch == ARCH_X86_64;
}

DEFINE_DEFECT(
	pt_stop_misplaced, .name = "pt-stop-misplaced", .area = AREA_KERNEL,
	.summary = "Intel PT overwrites unread trace if it starts with less than a page of room.",
	.trigger =
		"The event is scheduled in, or restarted by its PMI, while the free room is smaller than a page and crosses into the next region",
	.wrong =
		"The driver counts no whole page up to the STOP entry, and so puts that a whole lap ahead. Unread trace is overwritten, and the head passes the tail. `run` makes a recording again that this has spoilt, three times at most; in a kit, its case skips.",
	.right = "The trace stops at the end of the current region.",
	.reason =
		"`linux/perf_event.h` promises that unread data in a writable mapping is not overwritten, and gives the AUX area the same rules. perf-intel-pt(1), \"Buffer handling\", says the same of a full trace.",
	.cause = "pt_buffer_reset_markers()", .seen_in = "6.1.176, 6.12.117, 7.3.8",
	.example = "abi.vm-pt.aux-full", .rule = RULE_STOPS_IN_TIME, .breaks_on = breaks_on);
