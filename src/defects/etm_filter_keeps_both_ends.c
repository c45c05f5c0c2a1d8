// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/sampler.h"

static bool applies(const struct sampler *sampler)
{
	return sampler->query->itrace.branches;
}

static void edit_sample(struct edit *edit)
{
	if (!edit->selected && edit->sample->flags & FLAGS_BOUNDARY)
		edit->selected = edit_wanted(edit);
}

DEFINE_DEFECT(
	etm_filter_keeps_both_ends, .name = "etm-filter-keeps-both-ends", .area = AREA_CORESIGHT,
	.summary = "CoreSight keeps trace begins under c, and trace ends under r.",
	.trigger = "`c` or `r` alone",
	.wrong = "`c` also keeps trace begins, and `r` trace ends, unlike Intel PT.",
	.right = "`c` keeps only the ends of tracing, and `r` only its beginnings.",
	.reason =
		"perf-script(1), under `--itrace`, gives `c` as calls only and `r` as returns only. Intel PT counts a trace end as a call and a trace begin as a return, and this suite asks the same of CoreSight. The manual does not demand that, and the patch that added CoreSight's filter keeps both on purpose.",
	.cause = "cs_etm__process_auxtrace_info_full()",
	.fix = "In `util/cs-etm.c`, `cs_etm__process_auxtrace_info_full()` builds the branch filter. Take the trace begin flag out of the mask for calls, and the trace end flag out of the mask for returns.",
	.fix_tried_on = "7.3.8", .since = "6.13", .seen_in = "7.3",
	.example = "branch-filter.sim-etm.c", .applies = applies, .edit_sample = edit_sample);
