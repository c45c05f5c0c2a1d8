// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/pt_walk.h"

static bool applies(const struct sampler *sampler)
{
	return sampler->space;
}

/* The kind of instruction in these flags is whatever lay on perf's stack. */
static void edit_sample(struct edit *edit)
{
	const struct event *sample = edit->sample;

	if ((sample->kind == EVENT_TRANSACTION || sample->kind == EVENT_SYNTH) &&
	    sample->known & FIELD_FLAGS && edit->pt->no_insn_read && edit_wanted(edit))
		edit->sample->known &= ~(uint64_t)FIELD_FLAGS;
}

DEFINE_DEFECT(
	pt_event_flags_stale, .name = "pt-event-flags-stale", .area = AREA_PT,
	.summary =
		"A transaction or iflag sample directly after a branch has flags from unset memory.",
	.trigger = "A transaction or iflag sample directly after a branch",
	.wrong =
		"Its flags come from unset memory. Under this defect, they alone are not compared.",
	.right = "Its flags name no kind of branch, since the event is none.",
	.reason =
		"The flags describe the sample's own instruction (perf-intel-pt(1)). The same trace must always give the same flags.",
	.cause = "intel_pt_fup_event()", .commit = "e101a05f79fd", .fixed = "6.10",
	.backports = "6.1.195", .seen_in = "6.8.0", .example = "packets.sim-pt.transactions-xi1ib",
	.applies = applies, .edit_sample = edit_sample);
