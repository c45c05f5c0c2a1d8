// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/sampler.h"

static bool applies(const struct sampler *sampler)
{
	return !sampler->info->piped && !(sampler->info->indexed && sampler->info->has_aux_records);
}

static void edit_item(struct edit *edit)
{
	edit->dropped |= edit_wanted(edit);
}

DEFINE_DEFECT(
	etm_nothing_without_aux, .name = "etm-nothing-without-aux", .area = AREA_CORESIGHT,
	.summary = "CoreSight trace that has no index, or no AUX records, gives no samples.",
	.trigger = "No index, or no AUX record", .wrong = "No samples.",
	.right = "Each AUXTRACE record is decoded whole, as frames.",
	.reason =
		"The AUXTRACE records hold all of the trace, and perf 6.1 decodes such a file. A comment in `cs_etm__queue_aux_records()` still counts on that.",
	.cause = "cs_etm__process_auxtrace_event()", .since = "6.2", .fixed = "6.7",
	.backports = "6.6.9", .seen_in = "6.4.6", .example = "coresight.sim-etm.file-no-index",
	.applies = applies, .edit_item = edit_item);
