// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/sampler.h"

static void edit_item(struct edit *edit)
{
	if (edit->item.marks & ITEM_INDIRECT && edit_wanted(edit))
		edit->item.flags = FLAG_BRANCH | FLAG_RETURN;
}

DEFINE_DEFECT(
	etm_br_is_return, .name = "etm-br-is-return", .area = AREA_CORESIGHT,
	.summary = "Every BR, as in a PLT stub or a jump table, is flagged as a return.",
	.trigger = "`BR`, as in every PLT stub",
	.wrong = "It is flagged as a return, so calls and returns do not pair.",
	.right = "`BR` is flagged as a jump, and `RET` as a return.",
	.reason =
		"perf-script(1), on the flags field, has `jmp` for a plain branch and `return` for a return. OpenCSD tells `RET` from other indirect branches, and perf flags an indirect jump in Intel PT as `jmp`.",
	.cause = "cs_etm__set_sample_flags()",
	.fix = "In `util/cs-etm.c`, `cs_etm__set_sample_flags()` has a case for an indirect branch with no subtype. Give that case the branch flag alone, without the return flag. Real returns have subtypes and cases of their own.",
	.fix_tried_on = "7.3.8", .seen_in = "6.1, 6.12, 7.3",
	.example = "branch-filter.sim-etm.tailcalls", .edit_item = edit_item);
