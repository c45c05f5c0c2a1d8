// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/defect.h"

DEFINE_DEFECT(
	etm_snapshot_cut_at_wrap, .name = "etm-snapshot-cut-at-wrap", .area = AREA_RECORDING,
	.in_recorder = true,
	.summary =
		"A CoreSight snapshot of a buffer that has wrapped holds only the trace since the wrap.",
	.trigger =
		"`record -S` on `cs_etm`, with more trace since the last snapshot than the AUX area holds",
	.wrong =
		"The snapshot has as many bytes as the head lies past the start of the buffer, which may be next to none.",
	.right = "It has the whole buffer, as for Intel PT.",
	.reason =
		"All of the buffer is new trace by then. Unless a size is given, `cs_etm_recording_options()` makes the snapshot size that of the AUX area, as perf-intel-pt(1) says for Intel PT.",
	.cause = "__auxtrace_mmap__read()",
	.fix = "In `util/auxtrace.c`, `__auxtrace_mmap__read()` takes the size from the offsets of the old and the new head within the buffer, and so misses whole laps. For a snapshot whose head has advanced by at least the buffer's length, use that length as the size. Do so before the size is limited to the snapshot size.",
	.seen_in = "6.1, 6.12, 7.3", .example = "buffers.vm-etm.snapshot-small");
