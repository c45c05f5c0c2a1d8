// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/defect.h"
#include "workloads/selftest/names.h"

static bool breaks_on(enum arch arch, unsigned int cpu)
{
	return arch == ARCH_ARM64;
}

DEFINE_DEFECT(
	etm_filter_end_included, .name = "etm-filter-end-included", .area = AREA_KERNEL,
	.summary = "A CoreSight address filter also traces the instruction after its range.",
	.trigger = "`filter START/SIZE` on `cs_etm`, with code that runs at START + SIZE",
	.wrong =
		"That code is traced, up to its next branch. The driver gives START + SIZE to the upper comparator, and an ETMv4 range includes both ends. This rests on our reading of the architecture, and has not been seen on silicon.",
	.right = "The range ends at START + SIZE - 1, as for Intel PT.",
	.reason =
		"perf-record(1), under `--filter`, gives SIZE as the size of the region to trace. The instruction at START + SIZE lies outside it.",
	.cause = "etm_addr_filters_sync()", .seen_in = "6.1.176, 6.12.117, 7.3.8",
	.example = "abi.vm-etm.filters", .rule = RULE_RANGE_ENDS, .breaks_on = breaks_on);
