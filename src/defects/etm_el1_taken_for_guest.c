// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/sampler.h"

static bool applies(const struct sampler *sampler)
{
	return !sampler->info->context_ids;
}

/* perf seeks the code in a guest, and finds none. */
static void edit_item(struct edit *edit)
{
	if (edit->item.kind == ITEM_RANGE && edit->item.level == LEVEL_KERNEL && edit_wanted(edit))
		edit->dropped = true;
}

DEFINE_DEFECT(
	etm_el1_taken_for_guest, .name = "etm-el1-taken-for-guest", .area = AREA_CORESIGHT,
	.summary = "Without context IDs, code at EL1 is taken for a guest's and is not decoded.",
	.trigger = "`record --per-thread` without `contextid`, on a kernel that runs at EL1",
	.wrong = "Code at EL1 gives no samples, even with `--kcore`.",
	.right = "Code at EL1 is decoded as the host's kernel.",
	.reason =
		"A kernel without the Virtualization Host Extensions runs at EL1, and the recording has no guest. perf decodes the same code if the trace has context IDs.",
	.cause = "cs_etm__get_machine()",
	.fix = "In `util/cs-etm.c`, `cs_etm__get_machine()` takes EL1 for the host only if the trace has CONTEXTIDR_EL1. Also return the host if the trace has no context IDs and `perf_guest` is not set, which means that the user has asked for no guest.",
	.fix_tried_on = "7.3.8", .since = "6.5", .seen_in = "6.12, 7.3",
	.example = "coresight.sim-etm.el1-none", .applies = applies, .edit_item = edit_item);
