// SPDX-License-Identifier: GPL-2.0-only
#include "src/base/each.h"
#include "src/model/sampler.h"

/* Without frames there is no trace id, and perf takes the first CPU's for all. */
static bool applies(const struct sampler *sampler)
{
	return sampler->info->raw && sampler->info->per_cpu && sampler->info->units > 1;
}

/* With no times, perf decodes one queue after the other. */
static void edit_stream(GArray *samples)
{
	events_sort_by(samples, FIELD_CPU);
	array_for_each(struct event, sample, samples)
		sample->cpu = 0;
}

DEFINE_DEFECT(
	etm_raw_all_on_cpu_zero, .name = "etm-raw-all-on-cpu-zero", .area = AREA_CORESIGHT,
	.summary = "In a per-CPU trace without frames, every sample is on CPU 0.",
	.trigger = "Raw per-CPU trace", .wrong = "Every sample is on CPU 0.",
	.right = "Each sample has the CPU whose buffer it came from.",
	.reason =
		"A buffer without frames holds the trace of one CPU, and its AUXTRACE record names that CPU.",
	.cause = "cs_etm__init_trace_params()", .commit = "a16afcc58a8c", .fixed = "6.12",
	.seen_in = "6.1", .example = "coresight.sim-etm.raw-per-cpu", .applies = applies,
	.edit_stream = edit_stream);
