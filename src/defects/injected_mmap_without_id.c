// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/defect.h"

DEFINE_DEFECT(
	injected_mmap_without_id, .name = "injected-mmap-without-id", .area = AREA_RECORDING,
	.summary = "perf inject --mmap2-buildids writes empty build ids.",
	.trigger = "`inject --mmap2-buildids`, on a file that has no build ids",
	.wrong =
		"Each new MMAP2 record has a build id of no bytes. Unlike the other modes, this one never reads the program's.",
	.right = "Each new MMAP2 record has the build id of its file.",
	.reason =
		"`perf inject -h` says that the option makes the mmap events that are used into MMAP2 records with build IDs. `--mmap2-buildid-all` reads them from the files.",
	.cause = "mark_dso_hit()",
	.fix = "In `builtin-inject.c`, `mark_dso_hit()` writes the MMAP2 record with whatever build id the DSO has so far. If there is a DSO, call `dso__read_build_id()` on it first.",
	.fix_tried_on = "7.3.8", .since = "6.12", .seen_in = "6.12, 7.3",
	.example = "inject.live.build-ids-mmaps-used");
