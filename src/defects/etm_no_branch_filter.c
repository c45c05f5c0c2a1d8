// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/sampler.h"

static bool applies(const struct sampler *sampler)
{
	return sampler->query->itrace.branches;
}

static void edit_sample(struct edit *edit)
{
	edit->selected = edit->selected || edit_wanted(edit);
}

DEFINE_DEFECT(
	etm_no_branch_filter, .name = "etm-no-branch-filter", .area = AREA_CORESIGHT,
	.summary = "CoreSight ignores --itrace=c and r, and shows every branch.",
	.trigger = "`--itrace=c` or `r`, `--call-trace`, or no option",
	.wrong = "Every branch is shown, with blank rows in a call trace.",
	.right =
		"`c` keeps the calls and `r` the returns, and other branches within the trace are left out.",
	.reason =
		"perf-script(1), under `--itrace`, gives `c` as calls only and `r` as returns only, and `ce` as its default.",
	.cause = "cs_etm__synth_branch_sample()", .commit = "a9e99b860fb6", .fixed = "7.3",
	.backports = "7.2.13", .seen_in = "6.1, 6.12", .example = "branch-filter.sim-etm.cr",
	.applies = applies, .edit_sample = edit_sample);
