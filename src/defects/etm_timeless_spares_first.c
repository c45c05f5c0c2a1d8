// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/defect.h"

DEFINE_DEFECT(
	etm_timeless_spares_first, .name = "etm-timeless-spares-first", .area = AREA_CORESIGHT,
	.summary =
		"Where all samples go to the last thread, each CPU's first trace begin keeps its own.",
	.trigger = "`Z`, and a context ID that changes within one AUX record",
	.wrong = "Only the first trace begin keeps its thread.",
	.right = "Each sample has the thread that ran its instruction.",
	.reason =
		"This only changes which samples `etm-timeless-last-thread` gets wrong. A context packet names the thread of the code that follows it, and not of the code before it.",
	.cause = "cs_etm__packet_swap()", .commit = "68ca50bc0fa6", .since = "6.5", .fixed = "7.3",
	.backports = "6.12.122 7.2.13", .seen_in = "6.6.9 to 6.18.2",
	.example = "coresight.sim-etm.context-change-timeless");
