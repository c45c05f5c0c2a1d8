// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/defect.h"
#include "src/model/record.h"

static bool applies(const struct record_options *options)
{
	return !options->no_build_ids && (options->compress || options->build_id_mmap);
}

DEFINE_DEFECT(
	sample_time_lost_without_reread, .name = "sample-time-lost-without-reread",
	.area = AREA_RECORDING, .in_recorder = true,
	.summary = "With -z or --buildid-mmap, the header's sample times are 0.",
	.trigger = "`record -z` or `--buildid-mmap`",
	.wrong = "The header's sample times are 0, also with `--timestamp-boundary`.",
	.right = "The header has the times of the first and the last sample.",
	.reason =
		"perf-record(1) says that `--timestamp-boundary` records the time of the first and last samples, and names no exception.",
	.cause = "record__finish_output()", .commit = "6bd89ae7d147", .fixed = "7.3",
	.backports = "7.2.13", .seen_in = "6.1, 6.12", .example = "sample-time.live.header-zstd",
	.breaks_sample_times = applies);
