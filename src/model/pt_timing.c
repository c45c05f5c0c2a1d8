// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/pt_timing.h"

static void read_tsc_or_mtc(struct pt_timing *timing, const struct pt_sent_packet *packet,
			    struct pt_context context)
{
	struct pt_timestamp *time = &timing->timestamp;
	bool mtc = packet->type == PACKET_MTC;

	if (!mtc && timing->misdated && !time->now) {
		timing->clock.time = packet->value;
	} else {
		pt_clock_read(&timing->clock, packet);
		pt_timestamp_set(time, timing->clock.time);
		timing->misdated &= mtc;
	}
	if (mtc)
		pt_ipc_infer(&timing->ipc, time, context.tracing);
	if (context.after_cyc) {
		pt_timestamp_anchor(time);
		time->measured = mtc ? pt_timestamp_measure(time, timing->clock, packet) : 0;
	}
}

void pt_timing_read(struct pt_timing *timing, const struct pt_sent_packet *packet,
		    struct pt_context context, struct quirks *quirks)
{
	struct pt_timestamp *time = &timing->timestamp;

	if (packet->type == PACKET_TSC || packet->type == PACKET_MTC) {
		read_tsc_or_mtc(timing, packet, context);
	} else if (packet->type == PACKET_TMA) {
		pt_clock_read(&timing->clock, packet);
		if (context.tracing && !context.in_psb)
			pt_ipc_start(&timing->ipc, time);
		else
			pt_ipc_infer(&timing->ipc, time, context.tracing);
	} else if (packet->type == PACKET_CBR && packet->value != time->ratio) {
		time->ratio = (unsigned int)packet->value;
		if (!timing->clock.options->cyc ||
		    !quirk_on(quirks, DEFECT(pt_cbr_rescales_cycles)))
			pt_timestamp_anchor(time);
		if (context.tracing)
			pt_ipc_start(&timing->ipc, time);
	} else if (packet->type == PACKET_PGE) {
		pt_ipc_start(&timing->ipc, time);
	} else if (packet->type == PACKET_OVF) {
		time->insns = 0;
	}
}

void pt_timing_read_cyc(struct pt_timing *timing, uint64_t cycles, bool tracing, uint64_t latest,
			struct quirks *quirks)
{
	struct pt_timestamp *time = &timing->timestamp;
	uint64_t limit = MAX(latest, time->now);

	pt_ipc_add_cyc(&timing->ipc, cycles, tracing);
	pt_timestamp_add_cycles(time, cycles);
	if (time->now > limit && !quirk_on(quirks, DEFECT(pt_cyc_overshoots)))
		time->now = limit;
}

void pt_timing_count_insn(struct pt_timing *timing)
{
	timing->insns++;
	timing->timestamp.insns++;
	timing->sample_time.insns++;
}

void pt_timing_reach_place(struct pt_timing *timing)
{
	timing->sample_time.place = timing->timestamp.now;
	timing->sample_time.insns = timing->timestamp.insns;
	timing->dated_ip_cycles = timing->ipc.cycles;
}

static uint64_t extrapolate(struct pt_timing *timing, uint64_t latest, struct quirks *quirks)
{
	struct pt_sample_time *sample = &timing->sample_time;
	uint64_t limit = MAX(latest, sample->place);

	if (pt_sample_time_next(sample, &timing->timestamp, true) > limit &&
	    !quirk_on(quirks, DEFECT(pt_late_trace_begin)))
		sample->last = limit;
	return sample->last;
}

void pt_timing_stamp(struct pt_timing *timing, struct pt_state *state, bool at_dated_ip,
		     bool approximate_ipc, struct quirks *quirks)
{
	bool error = state->type & STATE_ERROR,
	     enters_user = (!state->ip || state->ip >= KERNEL_START) && state->addr &&
			   state->addr < KERNEL_START;

	if (at_dated_ip)
		pt_timing_reach_place(timing);
	if (state->type & STATE_PSB)
		timing->sample_time.place = timing->clock.tsc;
	if (error)
		timing->ipc.reported = timing->ipc.cycles;
	state->has_ipc = pt_ipc_report(&timing->ipc, at_dated_ip && !error) || approximate_ipc;
	state->insns = timing->insns;
	state->cycles = approximate_ipc ? timing->dated_ip_cycles : timing->ipc.reported;
	state->estimate = error || enters_user ? extrapolate(timing, state->latest, quirks) :
						 pt_sample_time_next(&timing->sample_time,
								     &timing->timestamp, false);
	state->cycles_overshoot = timing->sample_time.place > state->latest;
	state->misdated = timing->misdated;
	state->ratio = timing->timestamp.ratio;
}
