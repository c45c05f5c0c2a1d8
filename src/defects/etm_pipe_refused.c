// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/sampler.h"

static bool applies(const struct sampler *sampler)
{
	return sampler->info->piped;
}

DEFINE_DEFECT(
	etm_pipe_refused, .name = "etm-pipe-refused", .area = AREA_CORESIGHT,
	.summary = "CoreSight trace in pipe format is refused.", .trigger = "Pipe format",
	.wrong = "Exit 234 at AUXTRACE_INFO.", .right = "The trace is decoded as from a file.",
	.reason =
		"perf 6.1 decodes the same stream, and `cs_etm__process_auxtrace_event()` still has code for pipes.",
	.cause = "cs_etm__process_auxtrace_info_full()",
	.fix = "In `util/cs-etm.c`, `cs_etm__process_auxtrace_info_full()` looks ahead for the records with trace IDs, which fails on a pipe. Skip that for a pipe, so that the IDs come from the metadata. A pipe has no index, so the fix for `etm-crash-without-aux` is needed too. Trace without frames, or with other IDs than the metadata's, needs more than this.",
	.fix_tried_on = "7.3.8", .since = "6.2", .seen_in = "6.12, 7.3",
	.example = "coresight.sim-etm.file-pipe", .applies = applies, .ending = "exit 234",
	.message = "^(?!.*ADDR).*type: (70|AUXTRACE_INFO)");
