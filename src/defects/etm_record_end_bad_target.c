// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/defect.h"

DEFINE_DEFECT(
	etm_record_end_bad_target, .name = "etm-record-end-bad-target", .area = AREA_CORESIGHT,
	.summary = "An exception that ends an AUX record has the target 0xdeadbeefdeadbeef.",
	.trigger = "Timed decoding, and an exception that ends an AUX record",
	.wrong = "The exception's target is `0xdeadbeefdeadbeef`.",
	.right = "The target is 0, as for any trace end.",
	.reason =
		"The trace does not tell where the exception went. That value is perf's own mark for an invalid address, `CS_ETM_INVAL_ADDR`.",
	.cause = "cs_etm__first_executed_instr()", .commit = "4194744602c8", .fixed = "6.12",
	.seen_in = "6.1.0-rc7 to 6.8.0", .example = "flow.sim-etm.exec");
