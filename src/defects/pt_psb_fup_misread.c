// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/sampler.h"

/* Only a reader marks these PSBs. Where perf goes from one cannot be told, up to the next. */
static void edit_item(struct edit *edit)
{
	if (edit->item.marks & ITEM_AMBIGUOUS_FUP && edit_wanted(edit)) {
		events_add(edit->sampler->events, &(struct event){ EVENT_GAP });
		edit->dropped = true;
	}
}

DEFINE_DEFECT(
	pt_psb_fup_misread, .name = "pt-psb-fup-misread", .area = AREA_PT,
	.summary =
		"A compressed FUP in a PSB+ is expanded against the Last IP from before the PSB.",
	.trigger =
		"A PSB+ in code below 4 GiB while the Last IP lies above, as after a compressed return from a library to a program that is no PIE",
	.wrong =
		"Error 6 at the next branch that needs a packet, a trace begin at an address with the library's upper half, and error 5 there. The flow is lost up to the next PSB or full address. `check` foretells at which PSBs, and judges the rest.",
	.right = "The FUP is expanded against zero, and the flow goes on with no error.",
	.reason =
		"A PSB resets the Last IP to zero, and the next address may be compressed against that (SDM, Intel Processor Trace, \"IP Compression\").",
	.cause = "intel_pt_psb_with_fup()",
	.fix = "In `util/intel-pt-decoder/intel-pt-decoder.c`, `intel_pt_psb_with_fup()` looks ahead to the FUP before the PSB has been acted on. Set the decoder's last IP to zero there, just before the FUP's address is expanded.",
	.fix_tried_on = "7.3.8", .seen_in = "6.1, 6.12, 7.3",
	.example = "packets.sim-pt.compressed-psb-fup-insns", .edit_item = edit_item);
