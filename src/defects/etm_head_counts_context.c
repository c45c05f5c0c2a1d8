// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/defect.h"

DEFINE_DEFECT(
	etm_head_counts_context, .name = "etm-head-counts-context", .area = AREA_CORESIGHT,
	.summary =
		"Where the head is lost, it is one range shorter, since the context takes a place in the queue.",
	.trigger = "Timed decoding, with no timestamp in the first 1021 ranges",
	.wrong = "`etm-head-lost` loses one range fewer, where perf also queues the context.",
	.right = "No range is lost.",
	.reason =
		"This only changes how many ranges `etm-head-lost` loses. The trace holds all of them.",
	.cause = "cs_etm__queue_first_cs_timestamp()",
	.fix = "The fix for `etm-head-lost` removes this too. In `util/cs-etm.c`, make `cs_etm__queue_first_cs_timestamp()` call `cs_etm__clear_all_traceid_queues()` where it now throws the queued packets away.",
	.fix_tried_on = "7.3.8", .seen_in = "6.12, 7.3", .example = "coresight.sim-etm.head");
