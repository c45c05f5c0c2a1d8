/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "src/pinned/pt_timestamp.h"

/*
 * The time on a sample, as intel_pt_update_sample_time() and intel_pt_est_timestamp() give it. A
 * packet dates one place in the code: the branch of a TIP, a TNT's first bit, the address of a FUP.
 * Samples keep the time of the latest such place that the decoder has reached, and never go back.
 * But an error, or an entry into user code, is dated at two cycles an instruction:
 *
 *	time = that of the place + 2 * instructions since that time * nominal ratio / ratio
 *
 * The caller limits that to the time of the next TSC or MTC; see pt-late-trace-begin.
 */
struct pt_sample_time {
	uint64_t place, insns; /* its time, and the instructions since, which the caller counts */
	uint64_t last;	       /* the time of the latest sample */
};

static inline uint64_t pt_sample_time_next(struct pt_sample_time *sample,
					   const struct pt_timestamp *time, bool extrapolated)
{
	if (extrapolated)
		sample->last =
			sample->place + 2 * sample->insns * time->nominal_ratio / time->ratio;
	else
		sample->last = MAX(sample->last, sample->place);
	return sample->last;
}
