// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/sampler.h"

/* perf has then forgotten the threads, and with them their process and all its code. */
static bool applies(const struct sampler *sampler)
{
	return sampler->info->piped && sampler->info->has_exits && !sampler->info->timestamps;
}

DEFINE_DEFECT(
	pt_piped_after_exit, .name = "pt-piped-after-exit", .area = AREA_PT,
	.summary =
		"Without times, piped trace that comes after its thread's exit is decoded with no code.",
	.trigger = "A piped trace without times",
	.wrong =
		"The trace is decoded after its thread's exit, with no process and no code. Under this defect, the PID, call chain, branch stack and instruction bytes are not compared.",
	.right = "The trace is decoded with its thread's process and code, as it is from a file.",
	.reason =
		"perf 6.1 decodes it so. perf-intel-pt(1), \"Pipe mode\", advises against pipes because times and order may suffer, but this trace has one thread and no times.",
	.cause = "perf_session__open()",
	.fix = "In `util/auxtrace.c`, have `perf_event__process_auxtrace_info()` turn on `keep_exited_threads` in `symbol_conf` once a decoder has been set up. Every trace has that record, also in a pipe or a file without an index.",
	.fix_tried_on = "7.3.8", .since = "6.2", .seen_in = "6.12, 7.3",
	.example = "packets.sim-pt.piped-untimed", .applies = applies, .loses_code = true);
