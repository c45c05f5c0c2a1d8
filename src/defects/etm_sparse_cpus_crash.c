// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/sampler.h"

static bool applies(const struct sampler *sampler)
{
	return sampler->info->has_index_without_cpu;
}

DEFINE_DEFECT(
	etm_sparse_cpus_crash, .name = "etm-sparse-cpus-crash", .area = AREA_CORESIGHT,
	.summary = "perf crashes on CoreSight trace of CPUs that do not start at 0.",
	.trigger = "`record -C 2,3`",
	.wrong =
		"Segmentation fault: the trace goes to the queue of its index, which has no decoder.",
	.right = "Each CPU's trace is decoded.",
	.reason =
		"perf-record(1) allows any list of CPUs for `-C`, and each AUXTRACE record names its CPU.",
	.cause = "cs_etm__queue_aux_fragment()", .commit = "a70493e2bb08", .since = "6.12",
	.fixed = "7.0", .seen_in = "6.12", .example = "coresight.sim-etm.sparse-cpus",
	.applies = applies, .ending = "signal 11");
