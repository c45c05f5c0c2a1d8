// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/sampler.h"

static bool applies(const struct sampler *sampler)
{
	return sampler->end_time && sampler->timed;
}

static void edit_sample(struct edit *edit)
{
	if (edit->estimate > edit->sample->time + edit->sample->time_slack && edit_wanted(edit))
		edit_expect_estimate(edit);
}

DEFINE_DEFECT(
	etm_trace_end_misdated, .name = "etm-trace-end-misdated", .area = AREA_CORESIGHT,
	.summary = "A trace end has the time of the next trace begin.", .trigger = "Timed decoding",
	.wrong = "A trace end has the time of the next trace begin.",
	.right = "A trace end is dated between the timestamps on either side of it.",
	.reason =
		"A timestamp dates what comes before it in the trace (OpenCSD's `trc_gen_elem_types.h`). The trace end comes before the timestamp at which tracing stops, so it cannot be later.",
	.cause = "cs_etm_decoder__buffer_discontinuity()",
	.fix = "In `util/cs-etm-decoder/cs-etm-decoder.c`, `cs_etm_decoder__buffer_discontinuity()` lets decoding go on, so the trace end is sampled only after the next timestamp. If decoding is timed and the queue had a timestamp before its reset, make that the queue's time. Then call `cs_etm__etmq_set_traceid_queue_timestamp()` and tell OpenCSD to wait, as for a range.",
	.fix_tried_on = "7.3.8", .seen_in = "6.12, 7.3",
	.example = "coresight.sim-etm.time-branches", .applies = applies,
	.edit_sample = edit_sample);
