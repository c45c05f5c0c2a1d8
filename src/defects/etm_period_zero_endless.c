// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/sampler.h"

static bool applies(const struct sampler *sampler)
{
	return sampler->query->itrace.instructions && !sampler->query->itrace.period;
}

static void edit_item(struct edit *edit)
{
	if (edit->item.kind == ITEM_RANGE && edit_wanted(edit)) {
		events_end_badly(edit->sampler->events, "output limit", "");
		edit->dropped = true;
	}
}

DEFINE_DEFECT(
	etm_period_zero_endless, .name = "etm-period-zero-endless", .area = AREA_CORESIGHT,
	.summary = "An instruction period of 0 gives samples without end.",
	.trigger = "`i0ns`, `--insn-trace`", .wrong = "Samples without end.",
	.right = "Each instruction gives one sample.",
	.reason =
		"perf-intel-pt(1) says that a period of zero means as often as possible. perf-script(1) uses `i0ns` in its own example of `--itrace`.",
	.cause = "cs_etm__synth_events(), cs_etm__sample()",
	.fix = "In `util/cs-etm.c`, `cs_etm__synth_events()` takes the instruction period from the options. Use 1 there if it is 0. The loop in `cs_etm__sample()` subtracts the period on each round, and then ends.",
	.fix_tried_on = "7.3.8", .seen_in = "6.1, 6.12, 7.3", .example = "flow.sim-etm.period-zero",
	.applies = applies, .edit_item = edit_item);
