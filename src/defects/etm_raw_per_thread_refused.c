// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/sampler.h"

static bool applies(const struct sampler *sampler)
{
	return sampler->info->raw && !sampler->info->per_cpu && sampler->info->units > 1;
}

DEFINE_DEFECT(
	etm_raw_per_thread_refused, .name = "etm-raw-per-thread-refused", .area = AREA_CORESIGHT,
	.summary = "A per-thread trace without frames is refused if the machine has two CPUs.",
	.trigger = "Raw per-thread trace on two CPUs", .wrong = "Exit 234 at AUXTRACE_INFO.",
	.right = "The thread's trace is decoded, whichever CPUs it ran on.",
	.reason =
		"Trace without frames has no trace IDs, so one decoder can read a thread's whole buffer. perf 6.1 does.",
	.cause = "cs_etm__insert_trace_id_node()",
	.fix = "In `util/cs-etm.c`, `cs_etm__insert_trace_id_node()` adds each CPU's trace ID to the thread's one queue, although an unformatted queue can have only one decoder. Make it return success at once if decoding is per thread, the queue is unformatted, and the queue has an ID already.",
	.fix_tried_on = "7.3.8", .since = "6.2", .seen_in = "6.12, 7.3",
	.example = "coresight.sim-etm.raw-per-thread", .applies = applies, .ending = "exit 234",
	.message = "type: (70|AUXTRACE_INFO)");
