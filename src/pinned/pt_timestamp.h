/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "src/model/pt_clock.h"

/*
 * The time of perf's decoder, in TSC ticks. It takes each exact time, never goes back, and in
 * between follows the CYC packets as intel_pt_calc_cyc_timestamp() does, in double precision:
 *
 *	now = anchor + cycles since the anchor * ticks per cycle
 *
 * The ratio is that of the latest CBR packet, and the nominal ratio that of the TSC to the bus.
 * The anchor is the time at the latest change of ratio, or TSC or MTC directly after a CYC. Ticks
 * per cycle are nominal ratio / ratio, unless intel_pt_calc_cyc_to_tsc() has measured them.
 * The caller limits the result to the time of the next TSC or MTC; see pt-cyc-overshoots.
 */
struct pt_timestamp {
	unsigned int nominal_ratio, ratio;
	uint64_t now;
	uint64_t insns; /* the caller counts them; each packet with a time starts the count anew */
	uint64_t anchor, cycles;
	double measured; /* 0: not measured */
};

void pt_timestamp_set(struct pt_timestamp *time, uint64_t exact);
void pt_timestamp_anchor(struct pt_timestamp *time);
void pt_timestamp_add_cycles(struct pt_timestamp *time, uint64_t cycles);

/*
 * The ticks per cycle from @mtc, which @clock has read, to the next MTC directly after a CYC. Gives
 * 0 if the CPU may have paused on the way, if two CBRs there differ, if another MTC follows @mtc at
 * once, or if the result is more than 1.25 times what the ratio suggests. A MARKER_RECORD_END
 * must come somewhere after @mtc.
 */
double pt_timestamp_measure(const struct pt_timestamp *time, struct pt_clock clock,
			    const struct pt_sent_packet *mtc);
