// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/defect.h"
#include "src/model/record.h"

static bool applies(const struct record_options *options)
{
	return !options->no_build_ids && options->no_cache &&
	       (options->compress || !options->no_build_id_mmap);
}

DEFINE_DEFECT(
	sample_time_lost_without_cache, .name = "sample-time-lost-without-cache",
	.area = AREA_RECORDING, .in_recorder = true,
	.summary = "With -N and build ids in the MMAP2 records, the header's sample times are 0.",
	.trigger = "`record -N`, without `--no-buildid-mmap` or with `-z`",
	.wrong = "The header's sample times are 0, so percent ranges are refused.",
	.right = "The header has the times of the first and the last sample.",
	.reason =
		"perf-record(1) says of `-N` only that the build id cache is not updated, and perf 6.12 writes the times with it. On 7.3 they are lost even with `--timestamp-boundary`, which asks for them.",
	.cause = "record__finish_output()",
	.fix = "In `builtin-record.c`, `cmd_record()` sets `no_buildid` for build ids in MMAP2 records and for compression, so with `-N` the pass that finds the sample times is skipped. Before it does, note whether the user has given up that pass, with `-B` or `--switch-output`. Make `record__finish_output()` run the pass unless they have.",
	.fix_tried_on = "7.3.8", .since = "6.16", .seen_in = "7.3",
	.example = "sample-time.live.header-no-cache", .breaks_sample_times = applies);
