// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/sampler.h"

static bool applies(const struct sampler *sampler)
{
	return sampler->info->ete;
}

static void edit_item(struct edit *edit)
{
	if (edit->item.kind == ITEM_EXCEPTION && edit_wanted(edit))
		edit->item.flags = 0;
}

DEFINE_DEFECT(
	ete_exceptions_unflagged, .name = "ete-exceptions-unflagged", .area = AREA_CORESIGHT,
	.summary = "With ETE, system calls and interrupts are plain branches.", .trigger = "ETE",
	.wrong = "System calls and interrupts are plain trace ends.",
	.right = "They are flagged as system calls and interrupts, as with ETMv4.",
	.reason =
		"perf-script(1), on the flags field, has `syscall`, `int` and `hw int` for them. ETE's trace tells the kind of each exception, and OpenCSD reports it.",
	.cause = "cs_etm__is_syscall()", .commit = "5cf3ea0f2616", .fixed = "7.3",
	.seen_in = "6.1, 6.12", .example = "coresight.sim-etm.ete-exceptions", .applies = applies,
	.edit_item = edit_item);
