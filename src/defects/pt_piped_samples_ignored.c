// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/sampler.h"

static bool applies(const struct sampler *sampler)
{
	return sampler->info->piped && sampler->info->in_samples;
}

DEFINE_DEFECT(
	pt_piped_samples_ignored, .name = "pt-piped-samples-ignored", .area = AREA_PT,
	.summary = "In a pipe, the trace inside another event's samples is not decoded.",
	.trigger = "`record --aux-sample -o -`",
	.wrong =
		"Only the other event's samples appear, with no error. perf queues such trace in a first pass over the file, which it leaves out for a pipe.",
	.right = "The trace inside each sample is decoded, as it is from a file.",
	.reason =
		"perf-record(1) says that `--aux-sample` puts trace into the samples, and `perf record` accepts it with a pipe. perf-intel-pt(1), \"Pipe mode\", warns of wrong times and order, but not that trace is dropped.",
	.cause = "auxtrace_queue_data()",
	.fix = "In `util/intel-pt.c`, have `intel_pt_process_event()` pass each piped sample that has trace to `auxtrace_queues__add_sample()`, before it updates the queues. In `util/auxtrace.c`, give such a buffer a copy of the sample's bytes, in place of reading them from the pipe. In `intel_pt_get_trace()`, keep a pipe's last buffer when the queue runs dry, since the next one may overlap it.",
	.fix_tried_on = "7.3.8", .seen_in = "6.1, 6.12, 7.3",
	.example = "gaps.sim-pt.aux-samples-piped", .applies = applies, .loses_code = true);
