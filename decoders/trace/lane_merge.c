// SPDX-License-Identifier: GPL-2.0-only
#include "decoders/trace/lane_merge.h"

#include "src/base/each.h"

struct queue {
	struct lane *lane;
	uint64_t instructions; /* since its last instruction sample */
	uint64_t due;	       /* the time of its next one */
};

struct merge {
	const struct itrace *itrace;
	uint64_t period;
	bool counts; /* whether that is one of instructions, not of nanoseconds */
	uint64_t skipped;
};

static bool is_due(const struct merge *merge, struct queue *queue, const struct decoded *item)
{
	if (merge->counts)
		return !(queue->instructions = (queue->instructions + 1) % merge->period);
	if (item->time < queue->due)
		return false;
	queue->due = item->time - item->time % merge->period + merge->period;
	return true;
}

/* A ratio is never skipped: there would be no telling what it is. Under p, perf counts PSBs too. */
static bool selects(struct merge *merge, struct queue *queue, const struct decoded *item)
{
	const struct itrace *itrace = merge->itrace;

	merge->skipped += item->kind == EVENT_PSB && itrace->power;
	if (item->kind == EVENT_CBR)
		return itrace->power;
	if (item->kind == EVENT_ERROR)
		return !(itrace->hides_overflows && item->traits & TRAIT_OVERFLOW) &&
		       !(itrace->hides_losses && item->traits & TRAIT_LOST);
	return (item->kind == EVENT_BRANCH ?
			itrace_keeps_branch(itrace, item->flags) :
			item->kind == EVENT_INSTRUCTION && is_due(merge, queue, item)) &&
	       merge->skipped++ >= itrace->skip;
}

/* The lane whose turn it is, up to the time @until. */
static struct queue *earliest(GArray *queues, uint64_t *until)
{
	struct queue *best = NULL;
	uint64_t first = UINT64_MAX;

	*until = UINT64_MAX;
	array_for_each(struct queue, queue, queues) {
		const struct decoded *item = lane_peek(queue->lane);

		if (item && (!best || item->time < first)) {
			*until = first;
			first = item->time;
			best = queue;
		} else if (item) {
			*until = MIN(*until, item->time);
		}
	}
	return best;
}

/* Like perf, this takes any period of CoreSight, or of a trace with no clock, for a number of
 * instructions. */
static struct merge merge_for(const struct trace_file *file, const struct itrace *itrace)
{
	struct merge merge = { itrace, itrace->period,
			       itrace->unit == PERIOD_INSTRUCTIONS || !itrace->period ||
				       !file->setting.timed ||
				       aux_type(file->aux) == AUXTRACE_CS_ETM };

	if (!merge.counts && itrace->unit == PERIOD_TICKS)
		merge.period =
			aux_nanoseconds(file->aux, merge.period) - aux_nanoseconds(file->aux, 0);
	merge.period = MAX(merge.period, 1);
	return merge;
}

void lanes_merge(const struct trace_file *file, const struct itrace *itrace, decoded_visitor *visit,
		 void *context)
{
	g_autoptr(GArray) queues = g_array_new(FALSE, FALSE, sizeof(struct queue));
	struct merge merge = merge_for(file, itrace);
	const struct decoded *item;
	struct queue *queue;
	uint64_t until;

	ptr_array_for_each(struct lane, lane, file->lanes)
		g_array_append_vals(queues, &(struct queue){ lane }, 1);
	while ((queue = earliest(queues, &until)))
		for (; (item = lane_peek(queue->lane)) && (item->time <= until || itrace->timeless);
		     lane_pop(queue->lane))
			if (selects(&merge, queue, item) && !visit(queue->lane, item, context))
				return;
}
