/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "src/sim/pt_stream.h"

/* The packets that are not about control flow: timing, power, PTWRITE and Event Trace. */

/* How far a buffer has followed its CPU's clocks. */
struct pt_timer {
	bool timed;
	uint64_t tsc;
	uint64_t next_mtc; /* none falls due before this TSC */
	unsigned int ratio;
};

/* Advances the clocks to @step. Unless @silently, writes each MTC that falls due on the way. */
void pt_pass_time(struct pt_stream *stream, struct pt_timer *timer, const struct step *step,
		  bool silently);

/* TSC, TMA and CBR, as far as they are enabled. */
void pt_put_clocks(struct pt_stream *stream, const struct pt_timer *timer);
void pt_put_cbr(struct pt_stream *stream, const struct pt_timer *timer);

/* The power events around a buffer's @number'th sleep. @mwait is its MWAIT's address, or 0. */
void pt_put_sleep(struct pt_stream *stream, unsigned int number, uint64_t mwait);
void pt_put_wake(struct pt_stream *stream, unsigned int number);

/* What the options ask for of a PTWRITE at @ip; and the same with a made-up operand. */
void pt_put_ptw(struct pt_stream *stream, uint64_t operand, bool wide, uint64_t ip);
void pt_put_ptwrite(struct pt_stream *stream, const struct step *step);

#define PT_VECTOR_PAGE_FAULT 14

/* The address of a page fault, which goes before its CFE. */
void pt_put_evd(struct pt_stream *stream, uint64_t address);

/* Unless @ip is 0, the CFE has a FUP of its own. */
void pt_put_cfe(struct pt_stream *stream, enum cfe_type type, uint8_t vector, uint64_t ip);

/* The Event Trace of an interrupt, a fault, an INT or an IRET. */
void pt_put_event(struct pt_stream *stream, const struct step *step);
