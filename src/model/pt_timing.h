/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "src/model/pt_walk.h"
#include "src/pinned/pt_ipc.h"
#include "src/pinned/pt_sample_time.h"

/* Feeds one buffer's packets to the rules for time and cycles, and stamps decoder states. */

/* Where in the stream a packet comes. */
struct pt_context {
	bool tracing, in_psb, after_cyc;
};

struct pt_timing {
	struct pt_clock clock;
	struct pt_timestamp timestamp;
	struct pt_sample_time sample_time;
	struct pt_ipc ipc;
	uint64_t insns;
	uint64_t dated_ip_cycles; /* at the latest place that a packet dates, for --itrace=A */
	bool misdated; /* set for pt-leap-loses-time: no TSC counts until there is a time */
};

/* A CYC takes the time no further than @latest, which is that of the next TSC or MTC. */
void pt_timing_read_cyc(struct pt_timing *timing, uint64_t cycles, bool tracing, uint64_t latest,
			struct quirks *quirks);

/* Takes any other packet. */
void pt_timing_read(struct pt_timing *timing, const struct pt_sent_packet *packet,
		    struct pt_context context, struct quirks *quirks);
void pt_timing_count_insn(struct pt_timing *timing);

/* The decoder has reached the place in the code that the latest packet dates. */
void pt_timing_reach_place(struct pt_timing *timing);

/* Sets the estimate, ratio and totals of @state, which has its @latest and may be @at_dated_ip. */
void pt_timing_stamp(struct pt_timing *timing, struct pt_state *state, bool at_dated_ip,
		     bool approximate_ipc, struct quirks *quirks);
