// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/pt.h"

static bool applies(const struct sampler *sampler)
{
	return sampler->info->has_exits && !sampler->info->per_cpu && !sampler->info->indexed;
}

/* perf could still use the leader's maps, but in the simulated runs the leader exits first. */
static void edit_sample(struct edit *edit)
{
	if (edit->after_exit && edit->sample->kind != EVENT_ERROR && edit_wanted(edit))
		edit_lose_user_symbols(edit);
}

DEFINE_DEFECT(
	pt_estimate_passes_exit, .name = "pt-estimate-passes-exit", .area = AREA_PT,
	.summary =
		"Without an index, samples that perf dates after their thread's exit have no user symbols.",
	.trigger =
		"A per-thread trace in a pipe or with no AUXTRACE index, where fast code makes the estimated time of a return to user code pass the thread's EXIT record",
	.wrong =
		"From there on, user addresses have no symbols, though the code ran before the exit. `perf script` keeps exited threads only if the file has that index.",
	.right = "The samples keep their thread's symbols, as they do from a file with an index.",
	.reason =
		"The code ran before the thread exited, while its mappings held. The index only says where the trace lies in the file, and so must not change the samples.",
	.cause = "perf_session__open()",
	.fix = "In `util/auxtrace.c`, have `perf_event__process_auxtrace_info()` turn on `keep_exited_threads` in `symbol_conf` once a decoder has been set up. Every trace has that record, also in a pipe or a file without an index.",
	.fix_tried_on = "7.3.8", .since = "6.2", .seen_in = "6.12, 7.3",
	.example = "packets.sim-pt.estimate-after-exit-no-index", .applies = applies,
	.edit_sample = edit_sample);
