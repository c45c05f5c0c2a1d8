// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/sampler.h"

static bool applies(const struct sampler *sampler)
{
	return sampler->timed && !sampler->info->context_ids;
}

static void edit_item(struct edit *edit)
{
	edit->dropped |= edit_wanted(edit);
}

DEFINE_DEFECT(
	etm_timed_needs_context, .name = "etm-timed-needs-context", .area = AREA_CORESIGHT,
	.summary = "A timed per-thread trace without context IDs gives no samples.",
	.trigger = "Timed, per-thread, without context IDs", .wrong = "No samples.",
	.right = "The trace gives its samples, all in the buffer's thread.",
	.reason =
		"A per-thread buffer holds the trace of one thread, and its AUXTRACE record names that thread.",
	.cause = "cs_etm__init_traceid_queue()", .fixed = "6.7", .backports = "6.6.9",
	.seen_in = "6.1", .example = "coresight.sim-etm.timed-without-context", .applies = applies,
	.edit_item = edit_item);
