// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/defect.h"
#include "workloads/selftest/names.h"

DEFINE_DEFECT(
	filter_needs_mmap_event, .name = "filter-needs-mmap-event", .area = AREA_KERNEL,
	.summary =
		"An address filter misses a new mapping unless some event asks for MMAP records.",
	.trigger =
		"A filter on a file that is mapped later, while no event on the whole machine has `mmap` set. `perf record` always sets it",
	.wrong =
		"The file's code is not traced. The kernel returns early where nobody wants the record, before it adjusts the filters.",
	.right = "The filter applies to the file's code as soon as that is mapped.",
	.reason =
		"perf-record(1) defines a filter by a file and an offset in it, wherever that is mapped. Whether it works must not depend on what other events ask for.",
	.cause = "perf_event_mmap()", .seen_in = "6.1.176, 6.12.117, 7.3.8",
	.example = "abi.vm-pt.filters", .rule = RULE_FOLLOWS_ALONE);
