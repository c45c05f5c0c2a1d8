// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/sampler.h"

/* perf and libipt cannot meet at such a PSB. Where the truth is known, the walk predicts where perf
 * goes on. */
static void edit_item(struct edit *edit)
{
	if (edit->item.marks & ITEM_NO_FULL_ADDRESS)
		edit->dropped = edit_wanted(edit);
}

DEFINE_DEFECT(
	pt_resync_forgets_psb, .name = "pt-resync-forgets-psb", .area = AREA_PT,
	.summary = "After an error, a PSB+ without a FUP does not make the next address usable.",
	.trigger = "An error for missing code, and then a PSB+ without a FUP",
	.wrong =
		"Compressed addresses are passed over up to the next PSB, although a PSB sets the last address to 0.",
	.right =
		"Decoding goes on at the first TIP.PGE after that PSB+, even if its address is compressed.",
	.reason =
		"A PSB resets the Last IP to zero (SDM, \"IP Compression\"), and a decoder needs nothing from before it (\"Decoder Synchronization (PSB+)\").",
	.cause = "intel_pt_sync_ip()",
	.fix = "In `util/intel-pt-decoder/intel-pt-decoder.c`, `intel_pt_sync_ip()` returns after a PSB+ without a FUP, and leaves the decoder in the state that has no IP. The next call of `intel_pt_decode()` then forgets the last IP again. Set the state to in sync at that return, as `intel_pt_sync()` does for such a PSB+.",
	.fix_tried_on = "7.3.8", .seen_in = "6.1, 6.12, 7.3",
	.example = "gaps.sim-pt.resync-at-psb", .edit_item = edit_item);
