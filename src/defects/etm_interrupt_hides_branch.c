// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/etm.h"

static void edit_branch(struct edit *edit)
{
	if (edit->item.kind == ITEM_EXCEPTION && edit->etm->last.kind == ITEM_RANGE)
		edit->dropped = edit_wanted(edit);
}

DEFINE_DEFECT(
	etm_interrupt_hides_branch, .name = "etm-interrupt-hides-branch", .area = AREA_CORESIGHT,
	.summary = "A branch that is directly followed by an interrupt gives no sample.",
	.trigger = "An interrupt directly after a taken branch",
	.wrong = "The branch gives no sample.",
	.right = "The branch gives a sample, and then the interrupt gives another.",
	.reason =
		"The trace says that the branch was taken. Its target is the exception's preferred return address, which OpenCSD reports with the exception.",
	.cause = "cs_etm__set_sample_flags()",
	.fix = "In `util/cs-etm-decoder/cs-etm-decoder.c`, make `cs_etm_decoder__buffer_exception()` keep the element's preferred return address as the packet's start address. In `util/cs-etm.c`, let `cs_etm__first_executed_instr()` return that address. In `cs_etm__process_traceid_queue()`, before the flags are set, check for an exception packet after a range that ends in a taken branch and not in an earlier exception. Put that branch on the thread's stack, and make its sample.",
	.fix_tried_on = "7.3.8", .seen_in = "6.1, 6.12, 7.3",
	.example = "coresight.sim-etm.interrupted-branch", .edit_branch = edit_branch);
