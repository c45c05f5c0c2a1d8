// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/defect.h"
#include "workloads/selftest/names.h"

static bool breaks_on(enum arch arch, unsigned int cpu)
{
	return arch == ARCH_ARM64;
}

DEFINE_DEFECT(
	tmc_not_restarted, .name = "tmc-not-restarted", .area = AREA_KERNEL,
	.summary =
		"After an AUX pause, a TMC sink takes no trace until the event is scheduled out.",
	.trigger = "`aux-action=pause` and then `resume` on `cs_etm`, into an ETR, ETF or ETB",
	.wrong =
		"The pause stops the sink. The driver programs it again without clearing TraceCaptEn first, so it stays stopped. This rests on our reading of the TMC's manual, and has not been seen on silicon.",
	.right =
		"The sink is disabled and enabled again, and takes trace as soon as the event resumes.",
	.reason =
		"perf-record(1) says that `aux-action=resume` resumes the AUX area event when the other event occurs.",
	.cause = "tmc_update_etr_buffer()", .since = "6.16", .seen_in = "7.3.8",
	.example = "abi.vm-etm.aux-pause", .rule = RULE_RESUMES_AT_ONCE, .breaks_on = breaks_on,
	.unit_fault = ": ET[RFB][ 0-9]*: \\w+ = \\w+: written while the unit is enabled$");
