// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/sampler.h"

/* perf checks the first event of each type: branches if there are any, and the synthetic ones. */
static bool applies(const struct sampler *sampler)
{
	const struct itrace *itrace = &sampler->query->itrace;
	bool pt = sampler->rules->area == AREA_PT;

	return sampler->info->piped && sampler->query->prints_addr &&
	       ((!itrace_has_any(itrace, "bcr") && itrace_has_any(itrace, pt ? "iyx" : "i")) ||
		(pt && itrace_has_any(itrace, "pw")));
}

DEFINE_DEFECT(
	pipe_refuses_addr, .name = "pipe-refuses-addr", .area = AREA_RECORDING,
	.summary = "From a piped trace, script -F addr is refused for any sample but a branch.",
	.trigger =
		"`script -F addr` on a piped trace, with `p` or `w`, or with instructions and no branches",
	.wrong =
		"Exit 234: \"do not have ADDR attribute set\". From a file the same fields are printed, but that rests on the AUXTRACE feature, which a pipe lacks.",
	.right = "The samples are printed with the field `addr`, as they are from a file.",
	.reason =
		"The same trace gives the same samples from a pipe as from a file. perf-script(1) ties none of its fields to the kind of input.",
	.cause = "evsel__check_attr()",
	.fix = "In `builtin-script.c`, `evsel__check_attr()` lets the user ask for such fields only if the header has the AUXTRACE feature. Allow it also if the session has a trace decoder, which is set up before the decoder's events are announced.",
	.fix_tried_on = "7.3.8", .seen_in = "6.1, 6.12, 7.3",
	.example = "text.sim-pt.piped-addr-i3i", .applies = applies, .ending = "exit 234",
	.message = "ADDR");
