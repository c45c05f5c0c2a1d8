// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/sampler.h"

static bool applies(const struct sampler *sampler)
{
	return sampler->info->piped;
}

DEFINE_DEFECT(etm_pipe_refused, .name = "etm-pipe-refused", .area = AREA_CORESIGHT,
	      .summary = "CoreSight trace in pipe format is refused.", .trigger = "Pipe format",
	      .wrong = "Exit 234 at AUXTRACE_INFO.",
	      .cause = "cs_etm__process_auxtrace_info_full()", .since = "6.2",
	      .seen_in = "6.12, 7.3", .example = "coresight.sim-etm.file-pipe", .applies = applies,
	      .ending = "exit 234", .message = "^(?!.*ADDR).*type: (70|AUXTRACE_INFO)");
