// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/run.h"
#include "src/model/sampler.h"

/* Under Z the samples have no time, and so overtake an EXIT record that has one. */
static bool applies(const struct sampler *sampler)
{
	return sampler->query->injected && sampler->info->has_exits &&
	       (sampler->info->timestamps ? sampler->timed : sampler->info->per_cpu);
}

static uint64_t exit_time(const GArray *steps, uint64_t tid)
{
	const struct step *step = &g_array_index(steps, struct step, steps->len - 1);

	while (step->tid != tid)
		step--;
	return tsc_to_ns(step->tsc);
}

/* A thread that has exited still finds the maps of its leader, until that has too. */
static bool is_after_exit(const struct edit *edit)
{
	const struct sampler *sampler = edit->sampler;

	return !sampler->timed || sampler_has(sampler, DEFECT(etm_time_of_last_aux)) ||
	       (edit->estimate >= exit_time(sampler->steps, edit->sample->tid) &&
		edit->estimate >= exit_time(sampler->steps, edit->sample->pid));
}

static void edit_sample(struct edit *edit)
{
	if (is_after_exit(edit) && edit_wanted(edit))
		edit_lose_user_symbols(edit);
}

DEFINE_DEFECT(
	etm_injected_after_exit, .name = "etm-injected-after-exit", .area = AREA_CORESIGHT,
	.summary = "Samples that perf inject puts after their thread's exit have no user symbols.",
	.trigger = "`inject --itrace`, where the traced threads have exited",
	.wrong =
		"Read back, samples have no user symbols: all of them in per-CPU buffers without times, and otherwise those that perf dates at or after the exit. They are written last, and `perf script` keeps exited threads only while a file has trace.",
	.right = "The samples have the same symbols as when perf decodes the trace itself.",
	.reason =
		"The code ran while its thread had those mappings, and the new file still has their records. `perf report` keeps exited threads for any file.",
	.cause = "cmd_script()",
	.fix = "In `builtin-script.c`, set `keep_exited_threads` of `symbol_conf` in `cmd_script()` before the session is opened, as `cmd_report()` does. So far only `perf_session__open()` sets it for `perf script`, and only if the file has trace.",
	.fix_tried_on = "7.3.8", .since = "6.2", .seen_in = "6.12, 7.3",
	.example = "consumers.sim-etm.inject-exits-cpu", .applies = applies,
	.edit_sample = edit_sample);
