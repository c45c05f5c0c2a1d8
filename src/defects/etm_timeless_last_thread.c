// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/etm.h"

static bool applies(const struct sampler *sampler)
{
	return !sampler->timed && sampler->info->per_cpu && sampler->origin & FIELD_TID;
}

/* perf makes the samples only when it pauses: at the first timestamp after a context, or a record's
 * end. */
static void edit_sample(struct edit *edit)
{
	const unsigned int kinds =
		ITEM_BIT(ITEM_CONTEXT) | ITEM_BIT(ITEM_TIMESTAMP) | ITEM_BIT(ITEM_RECORD_END);
	const struct trace_item *last = NULL;
	struct item_span span = edit->span;
	bool has_time = edit->etm->clock.latest;

	for (; span.item && span.item->kind != ITEM_RECORD_END &&
	       (has_time || span.item->kind != ITEM_TIMESTAMP);
	     span.item = item_next(span, kinds)) {
		if (span.item->kind == ITEM_CONTEXT) {
			last = span.item;
			has_time = false;
		}
	}
	if (!last || last->tid == edit->sample->tid || !edit_wanted(edit) ||
	    (edit->first && edit->sample->flags & FLAG_TRACE_BEGIN &&
	     quirk_on(edit->sampler->quirks, DEFECT(etm_timeless_spares_first))))
		return;
	edit->sample->pid = last->pid;
	edit->sample->tid = last->tid;
}

DEFINE_DEFECT(
	etm_timeless_last_thread, .name = "etm-timeless-last-thread", .area = AREA_CORESIGHT,
	.summary =
		"Decoded without times, the samples of a shared sink all go to the CPU's last thread.",
	.trigger = "`Z`, and a context ID that changes within one AUX record",
	.wrong = "Each sample goes to the last thread that perf has read ahead to.",
	.right = "Each sample has the thread that ran its instruction.",
	.reason =
		"A context packet names the thread of the code that follows it, and not of the code before it.",
	.cause = "cs_etm_decoder__set_tid()", .commit = "68ca50bc0fa6", .fixed = "7.3",
	.backports = "6.12.122 7.2.13", .seen_in = "6.1",
	.example = "coresight.sim-etm.context-change-timeless", .applies = applies,
	.edit_sample = edit_sample);
