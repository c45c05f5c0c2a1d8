// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/etm.h"

static void edit_item(struct edit *edit)
{
	if (item_is_gap(&edit->item, GAP_NO_CODE) && !(edit->item.marks & ITEM_PERF_MAY_DECODE) &&
	    edit->etm->tracing)
		edit->dropped = edit_wanted(edit);
}

DEFINE_DEFECT(
	etm_gap_invents_target, .name = "etm-gap-invents-target", .area = AREA_CORESIGHT,
	.summary = "A branch into missing code gets the next address that has code for its target.",
	.trigger = "Code that perf cannot find, such as a missing library",
	.wrong =
		"The branch into it goes straight to where known code next runs, and nothing tells of the gap.",
	.right = "The branch has its true target, and tracing begins anew after the gap.",
	.reason =
		"The trace has the branch's target, and OpenCSD reports it as an address whose code cannot be read (`OCSD_GEN_TRC_ELEM_ADDR_NACC`). The branch that perf shows was never taken.",
	.cause = "cs_etm_decoder__gen_trace_elem_printer()",
	.fix = "In `util/cs-etm-decoder/cs-etm-decoder.c`, make `cs_etm_decoder__gen_trace_elem_printer()` queue a discontinuity packet for `OCSD_GEN_TRC_ELEM_ADDR_NACC`, with the element's start address as its own. In `util/cs-etm.c`, let `cs_etm__first_executed_instr()` return the start address of any packet that has a valid one. In `cs_etm__set_sample_flags()`, do not flag a taken branch as a trace end if such a packet follows it.",
	.fix_tried_on = "7.3.8", .seen_in = "6.1, 6.12, 7.3", .example = "gaps.sim-etm.unmapped",
	.edit_item = edit_item);
