// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/sampler.h"

static bool applies(const struct sampler *sampler)
{
	return sampler->query->nesting;
}

static void edit_sample(struct edit *edit)
{
	if (edit->sample->depth && edit_wanted(edit))
		edit->sample->depth = 0;
}

DEFINE_DEFECT(
	etm_no_nesting, .name = "etm-no-nesting", .area = AREA_CORESIGHT,
	.summary = "CoreSight call traces are never indented.", .trigger = "A call trace",
	.wrong = "Nothing is indented.", .right = "Each call and return is indented by its depth.",
	.reason =
		"perf-script(1) says that `callindent` indents the symbol's name to reflect the stack depth.",
	.cause = "cs_etm__sample()", .commit = "e3fbd5d1a13a", .fixed = "7.3",
	.seen_in = "6.1, 6.12", .example = "branch-filter.sim-etm.call-ret-trace",
	.applies = applies, .edit_sample = edit_sample);
