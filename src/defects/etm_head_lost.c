// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/etm.h"

#define QUEUE_LENGTH 1023

static bool applies(const struct sampler *sampler)
{
	return sampler->timed;
}

/* While perf waits for its first timestamp, it throws away each full queue of packets, and each
 * record. */
static void edit_item(struct edit *edit)
{
	/* The loss of sync before all else takes a place too. */
	unsigned int queued = edit->item.kind == ITEM_TRACE_ON, count = 0;
	bool has_context = false;

	if (edit->etm->has_items)
		return;
	for (const struct trace_item *item = edit->span.item; item && item->kind != ITEM_TIMESTAMP;
	     item = item_next((struct item_span){ item, edit->span.end }, ~0U)) {
		count++;
		has_context |= item->kind == ITEM_CONTEXT;
		queued += item->kind != ITEM_CONTEXT && item->kind != ITEM_GAP;
		if (item->kind != ITEM_RECORD_END && queued < QUEUE_LENGTH)
			continue;
		if (edit_wanted(edit))
			edit->etm->drop_count = count - (queued == QUEUE_LENGTH && has_context &&
							 quirk_on(edit->sampler->quirks,
								  DEFECT(etm_head_counts_context)));
		return;
	}
}

DEFINE_DEFECT(
	etm_head_lost, .name = "etm-head-lost", .area = AREA_CORESIGHT,
	.summary = "Timed decoding drops the first 1021 ranges if no timestamp comes among them.",
	.trigger = "Timed decoding, with no timestamp in the first 1021 ranges",
	.wrong = "Those ranges are lost, silently.",
	.right = "The ranges before the first timestamp give samples too.",
	.reason =
		"The trace holds them, and OpenCSD decodes them from the same bytes. perf keeps ranges that lack a timestamp anywhere later in a trace, and under `Z` it keeps these.",
	.cause = "cs_etm__queue_first_cs_timestamp()",
	.fix = "In `util/cs-etm.c`, `cs_etm__queue_first_cs_timestamp()` throws the queued packets away each time that it finds no timestamp. Make it call `cs_etm__clear_all_traceid_queues()` instead, which turns them into samples. Those samples have the time 0.",
	.fix_tried_on = "7.3.8", .seen_in = "6.1, 6.12, 7.3", .example = "coresight.sim-etm.head",
	.applies = applies, .edit_item = edit_item);
