// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/etm.h"

/* perf pauses its decoder at the first timestamp after a context, and if timed, at each range after
 * that. */
static bool pauses(const struct edit *edit)
{
	return edit->etm->clock.latest ? edit->item.kind == ITEM_RANGE && edit->sampler->timed :
					 edit->item.kind == ITEM_TIMESTAMP;
}

/* With the last frame handed over, perf takes the record for finished, and never lets the decoder
 * go on. */
static void edit_item(struct edit *edit)
{
	const struct trace_item *next;

	if (!(edit->item.marks & ITEM_LAST_FRAME) || !pauses(edit))
		return;
	next = item_next(edit->span, ~(ITEM_BIT(ITEM_TIMESTAMP) | ITEM_BIT(ITEM_CONTEXT)));
	edit->etm->drop_record = next && next->kind != ITEM_RECORD_END && edit_wanted(edit);
}

DEFINE_DEFECT(
	etm_tail_lost, .name = "etm-tail-lost", .area = AREA_CORESIGHT,
	.summary = "Timed decoding stops at the first range that ends in a buffer's last frame.",
	.trigger = "Timed decoding, with several ranges in a buffer's last frame",
	.wrong = "All but the first are lost, silently.",
	.right = "Every range up to the end of the buffer gives its samples.",
	.reason = "The trace holds them, and OpenCSD decodes them from the same bytes.",
	.cause = "cs_etm_decoder__process_data_block(), cs_etm__get_data_block()",
	.fix = "OpenCSD can pause after it has taken a buffer's last bytes, and then still holds ranges. In `util/cs-etm-decoder/cs-etm-decoder.c`, let the loop of `cs_etm_decoder__process_data_block()` also run while the last response was to wait, and add a function that tells whether it was. In `util/cs-etm.c`, treat a block as unfinished while the decoder waits, in `cs_etm__get_data_block()` and in the inner loops of both timeless decoders.",
	.fix_tried_on = "7.3.8", .seen_in = "6.1, 6.12, 7.3", .example = "coresight.sim-etm.tail",
	.edit_item = edit_item);
