// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/sampler.h"

static bool applies(const struct sampler *sampler)
{
	return !sampler->info->piped && !(sampler->info->indexed && sampler->info->has_aux_records);
}

DEFINE_DEFECT(
	etm_crash_without_aux, .name = "etm-crash-without-aux", .area = AREA_CORESIGHT,
	.summary = "perf crashes on CoreSight trace that has no index, or no AUX records.",
	.trigger = "No index, or no AUX record", .wrong = "Segmentation fault.",
	.right = "Each AUXTRACE record is decoded whole, as frames.",
	.reason =
		"The AUXTRACE records hold all of the trace, and perf 6.1 decodes such a file. A comment in `cs_etm__queue_aux_records()` still counts on that.",
	.cause = "cs_etm__process_auxtrace_event()",
	.fix = "In `util/cs-etm.c`, decoders are made only for queues that AUX records have filled, so a buffer that `cs_etm__process_auxtrace_event()` queues later has none. In that function, turn per-thread decoding on if the record's CPU is -1, and find the queue with `cs_etm__get_queue()`. If the queue has no decoder, mark it as formatted and call `cs_etm__create_queue_decoders()`. Then add the buffer to that queue, rather than to the one with the record's index.",
	.fix_tried_on = "7.3.8", .since = "6.2", .seen_in = "6.12, 7.3",
	.example = "coresight.sim-etm.file-no-index", .applies = applies, .ending = "signal 11");
