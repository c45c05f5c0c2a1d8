// SPDX-License-Identifier: GPL-2.0-only
#include "src/base/each.h"
#include "src/model/pt_seek.h"
#include "src/model/pt_timing.h"
#include "src/pinned/pt_period.h"

#define PTWRITE_BITS 64

/* The decoder's place in the packets and in the code. It is reset where decoding begins anew. */
struct position {
	const struct pt_sent_packet *packet, *psb;
	const struct pt_sent_packet *fast_forward_to; /* set to leave @packet for this PSB */
	struct pt_context context;
	uint64_t ip;
	uint64_t last_ip;    /* the SDM's Last IP, against which addresses are compressed */
	uint64_t stale_bits; /* in which perf's Last IP differs; see pt-psb-fup-misread */
	bool synced;	     /* past the PSB+ at which decoding began */
	bool lost;	     /* after an error, until a packet has a full IP */
};

/* Packets that take their address from the next FUP, as the state that they will give. */
struct fup_event {
	struct pt_state state;
	bool no_tip;	 /* that FUP stands alone */
	bool awaits_tip; /* it has come, as the source of an asynchronous branch */
};

/* What MODE and OVF packets have said of the CPU. */
struct cpu_mode {
	bool in_transaction, overflowed;
	bool iflag, next_iflag; /* the second takes effect at the next state with an address */
};

/* The exact times on either side of the current instruction; @latest is 0 until it is needed. */
struct time_bounds {
	uint64_t earliest, latest, run_end;
};

/* How far perf has read the switch records of a whole CPU, and the task that they have named. */
struct switch_records {
	unsigned int buffer, next_step, tid;
};

struct output {
	GArray *states;
	struct pt_time_filter filter;
	unsigned int trace_nr;
	uint64_t switch_in; /* the TSC of a whole CPU's latest one, until a state is past it */
	bool done;
};

struct walk {
	const struct pt_trace *trace;
	const struct query *query;
	struct quirks *quirks;
	unsigned int quick;
	const struct pt_sent_packet *end;
	const GArray *insns;
	unsigned int next_insn; /* the first that has been neither walked nor passed over */

	struct position at;
	struct fup_event fup;
	struct cpu_mode mode;
	struct pt_timing timing;
	struct time_bounds bounds;
	struct pt_period period;
	struct switch_records switches;
	struct output out;
};

static const struct step *step_at(const struct walk *walk, unsigned int index)
{
	return &g_array_index(walk->insns, struct step, index);
}

/* Where a whole CPU is traced, the thread changes with the branch into the scheduler's switch. */
static unsigned int thread_at(const struct walk *walk, unsigned int index)
{
	bool by_code = walk->trace->run->layout.whole_cpus && index < walk->insns->len;

	return by_code ? step_at(walk, index)->tid : walk->at.packet->tid;
}

/*
 * Under q, perf decodes no direct jump (perf-intel-pt(1)), and so not the one into the scheduler's
 * switch. The thread then changes at the time of the switch-in record, or under qq of the
 * switch-out. perf rounds a record's time down to a tick.
 */
static unsigned int thread_by_records(struct walk *walk, uint64_t now)
{
	const GArray *steps = walk->trace->run->steps;
	struct switch_records *records = &walk->switches;

	for (; records->next_step < steps->len; records->next_step++) {
		const struct step *step = &g_array_index(steps, struct step, records->next_step);

		if (step->buffer != records->buffer ||
		    step->kind != (walk->quick > 1 ? STEP_SWITCH_OUT : STEP_SWITCH_IN))
			continue;
		if (tsc_to_ns(now + 1) < tsc_to_ns(step->tsc))
			break;
		records->tid = walk->quick > 1 ? step->peer_tid : step->tid;
	}
	return records->tid;
}

static uint64_t next_exact_time(const struct walk *walk)
{
	struct pt_clock clock = walk->timing.clock;

	for (const struct pt_sent_packet *packet = walk->at.packet + 1; packet < walk->end;
	     packet++)
		if (pt_clock_read(&clock, packet))
			return clock.time;
	return walk->bounds.run_end;
}

static uint64_t latest_time(struct walk *walk)
{
	return walk->bounds.latest = walk->bounds.latest ?: next_exact_time(walk);
}

static void filter_by_time(struct walk *walk, const struct pt_state *state)
{
	const struct time_ranges *asked = &walk->query->time_ranges;
	struct output *out = &walk->out;
	enum pt_time_action action = pt_time_filter(&out->filter, asked, tsc_to_ns(state->estimate),
						    state->type & STATE_ERROR);

	if (action == TIME_KEEP)
		g_array_append_vals(out->states, state, 1);
	if (action == TIME_FAST_FORWARD)
		walk->at.fast_forward_to =
			pt_last_psb_before((struct pt_packet_range){ walk->at.packet, walk->end },
					   asked->ranges[out->filter.range].start);
	out->done = action == TIME_END;
}

static bool is_leaving(const struct walk *walk)
{
	return walk->out.done || walk->at.fast_forward_to;
}

/* Completes @state and keeps it. It is @at_dated_ip if the current packet dates it. */
static void yield(struct walk *walk, struct pt_state state, bool at_dated_ip)
{
	struct output *out = &walk->out;

	if (is_leaving(walk))
		return;
	state.earliest = state.type & (STATE_INSTRUCTION | STATE_BRANCH) ? walk->bounds.earliest :
									   walk->timing.clock.time;
	state.latest = latest_time(walk);
	pt_timing_stamp(&walk->timing, &state, at_dated_ip,
			itrace_has_any(&walk->query->itrace, "A"), walk->quirks);
	if (walk->trace->options.events && !(state.type & STATE_IFLAG) && !walk->mode.iflag)
		state.flags |= FLAG_INTERRUPTS_OFF;
	state.tid = thread_at(walk, walk->next_insn - (state.size != 0));
	state.tid_by_records = walk->quick && walk->trace->run->layout.whole_cpus ?
				       thread_by_records(walk, state.estimate) :
				       state.tid;
	state.trace_nr = out->trace_nr;
	state.position = walk->at.psb->position;
	filter_by_time(walk, &state);
	if (!(state.type & STATE_ERROR) && tsc_to_ns(state.estimate) >= tsc_to_ns(out->switch_in))
		out->switch_in = 0;
	/* At the branch into another thread, perf waits for a switch record that it has used up. */
	if (out->switch_in && state.type & STATE_BRANCH && walk->next_insn < walk->insns->len &&
	    thread_at(walk, walk->next_insn) != state.tid)
		out->done |= quirk_on(walk->quirks, DEFECT(pt_switch_stalls));
}

static uint64_t period_position(const struct walk *walk)
{
	const struct pt_timestamp *time = &walk->timing.timestamp;

	return walk->period.in_ticks ? time->now + time->insns : walk->timing.insns;
}

static void count_insn(struct walk *walk, bool due)
{
	walk->next_insn++;
	pt_timing_count_insn(&walk->timing);
	if (due)
		pt_period_advance(&walk->period, period_position(walk));
}

static void toggle_iflag(struct cpu_mode *mode, struct pt_state *state)
{
	if (mode->iflag == mode->next_iflag)
		return;
	state->type |= STATE_IFLAG;
	state->flags |= FLAG_INTERRUPTS_TOGGLE | (mode->iflag ? 0 : FLAG_INTERRUPTS_OFF);
	state->iflag = mode->iflag = mode->next_iflag;
}

static void emulate_ptwrite(struct walk *walk, bool at_dated_ip)
{
	struct pt_state state = { STATE_PTWRITE, walk->at.ip };

	for (unsigned int i = walk->next_insn, bits = 0;
	     bits < PTWRITE_BITS && i < walk->insns->len; i++) {
		if (step_at(walk, i)->insn.kind == INSN_CONDITIONAL) {
			state.payload = state.payload << 1 | insn_taken(&step_at(walk, i)->insn);
			bits++;
		}
	}
	yield(walk, state, at_dated_ip);
}

static void walk_insn(struct walk *walk, const struct insn *insn, bool due, bool at_dated_ip)
{
	struct pt_state state = {
		.type = (insn_taken(insn) ? STATE_BRANCH : 0) | (due ? STATE_INSTRUCTION : 0),
		.ip = insn->ip,
		.addr = insn_target(insn),
		.flags = insn_flags(insn) | (walk->mode.in_transaction ? FLAG_IN_TRANSACTION : 0),
		.size = insn->size,
	};

	count_insn(walk, due);
	walk->at.ip = insn_taken(insn) && !state.addr ? insn->ip : insn->next;
	if (walk->at.packet->type == PACKET_TIP && insn_needs_trace(insn))
		toggle_iflag(&walk->mode, &state);
	if (at_dated_ip)
		walk->bounds.earliest = walk->timing.clock.time;
	if (state.type)
		yield(walk, state, at_dated_ip);
	else if (insn->kind == INSN_CONDITIONAL)
		walk->timing.ipc.fresh = false;
	if (insn->kind == INSN_EMULATED_PTWRITE)
		emulate_ptwrite(walk, at_dated_ip);
}

static void fail(struct walk *walk, enum pt_error error)
{
	yield(walk, (struct pt_state){ STATE_ERROR, walk->at.ip, .payload = error }, true);
	walk->fup = (struct fup_event){ .awaits_tip = walk->fup.awaits_tip };
	walk->at.ip = 0;
}

/* If the decoder was on its way to a PSB+, it has used that up. */
static bool lose_sync(struct walk *walk, enum pt_error error)
{
	fail(walk, error);
	walk->at.lost = true;
	walk->at.context.in_psb = false;
	if (error == PT_ERROR_NO_CODE)
		walk->at.stale_bits = 0;
	return false;
}

/* Returns whether it got to the place that the packet dates. */
static bool walk_code(struct walk *walk)
{
	const struct pt_sent_packet *packet = walk->at.packet;
	const struct pt_context *context = &walk->at.context;
	bool at_dated_ip = false, overshoots = packet->type == PACKET_PSB && walk->at.stale_bits;
	unsigned int end = overshoots ? walk->insns->len : packet->first + packet->count;
	uint64_t left = 0;

	while (walk->next_insn < end && !is_leaving(walk)) {
		const struct insn *insn = &step_at(walk, walk->next_insn)->insn;

		left = left ?: pt_period_due(&walk->period, period_position(walk));
		if (walk->at.ip != insn->ip ||
		    range_holds(walk->trace->run->space->unreported, insn->ip))
			return lose_sync(walk, PT_ERROR_NO_CODE);
		if (overshoots && insn_needs_trace(insn)) {
			count_insn(walk, left == 1);
			return lose_sync(walk, PT_ERROR_MISMATCH);
		}
		at_dated_ip |= insn_needs_trace(insn);
		walk_insn(walk, insn, !--left, at_dated_ip);
		left = insn_flags(insn) ? 0 : left;
	}
	if (is_leaving(walk))
		return false;
	if (packet->type == PACKET_TNT)
		pt_timing_reach_place(&walk->timing);
	/* perf sets out once more, only to find that it is at the FUP's address. */
	if (packet->type == PACKET_FUP && !context->in_psb && context->tracing && !left) {
		walk->fup.state.no_insn_read = walk->fup.no_tip;
		pt_period_due(&walk->period, period_position(walk));
	}
	return true;
}

/* A state whose address is in the current packet. */
static void yield_at_packet(struct walk *walk, struct pt_state state)
{
	walk->bounds.earliest = walk->timing.clock.time;
	toggle_iflag(&walk->mode, &state);
	yield(walk, state, true);
}

/* Under q, perf walks no code, and takes each address in a packet for an instruction's. */
static void sample_packet_ip(struct walk *walk)
{
	if (walk->quick)
		yield_at_packet(walk, (struct pt_state){ STATE_INSTRUCTION, walk->at.ip });
}

static void begin_trace(struct walk *walk)
{
	walk->at.ip = walk->at.last_ip ^ walk->at.stale_bits;
	walk->at.context.tracing = true;
	walk->mode.overflowed = false;
	yield_at_packet(walk, (struct pt_state){ STATE_BRANCH, 0, walk->at.ip,
						 FLAG_BRANCH | FLAG_TRACE_BEGIN });
	sample_packet_ip(walk);
}

/* After a FUP with no TIP the flow goes on, and a CLI or STI there may be due for a sample. */
static void yield_fup_event(struct walk *walk)
{
	struct pt_state state = walk->fup.state;

	walk->fup = (struct fup_event){ 0 };
	state.type |= walk->quick ? STATE_INSTRUCTION : 0;
	toggle_iflag(&walk->mode, &state);
	if (state.type & STATE_IFLAG && !walk->quick &&
	    pt_period_due(&walk->period, period_position(walk)) == 1) {
		count_insn(walk, true);
		state.type |= STATE_INSTRUCTION;
		state.no_insn_read = false;
		walk->at.ip += state.size = 1;
	}
	yield(walk, state, true);
}

static void read_fup(struct walk *walk)
{
	const struct pt_options *options = &walk->trace->options;
	struct fup_event *fup = &walk->fup;

	walk->bounds.earliest = walk->timing.clock.time;
	walk->at.ip = walk->at.last_ip ^ walk->at.stale_bits;
	if (fup->state.type & STATE_TRANSACTION)
		walk->mode.in_transaction = fup->state.flags == FLAG_IN_TRANSACTION;
	if (walk->at.context.in_psb) {
		if (!walk->at.context.tracing && options->mtc && !options->cyc &&
		    !quirk_on(walk->quirks, DEFECT(pt_first_ipc_from_zero)))
			pt_ipc_start(&walk->timing.ipc, &walk->timing.timestamp);
		walk->at.context.tracing = true;
	} else if (walk->mode.overflowed && !fup->no_tip) {
		begin_trace(walk);
	} else {
		fup->state.ip = walk->at.ip;
		fup->state.exact_ip = true;
		fup->awaits_tip = !fup->no_tip;
		if (fup->no_tip)
			yield_fup_event(walk);
	}
}

/* The TIP or TIP.PGD after the FUP of an interrupt or an abort. */
static void yield_async_branch(struct walk *walk)
{
	struct pt_state state = walk->fup.state;
	struct step step = { state.type & STATE_TRANSACTION ? STEP_ABORT : STEP_INTERRUPT,
			     .insn.next = walk->at.packet->value };

	walk->fup = (struct fup_event){ 0 };
	state.type |= STATE_BRANCH | (walk->quick ? STATE_INSTRUCTION : 0);
	state.addr = step.insn.next;
	state.flags = async_branch_flags(&step);
	toggle_iflag(&walk->mode, &state);
	walk->at.ip = state.addr ?: walk->at.ip;
	yield(walk, state, true);
	if (state.addr)
		sample_packet_ip(walk);
}

static void read_tip(struct walk *walk)
{
	const uint64_t ip = walk->at.packet->value,
		       flags = FLAG_BRANCH | FLAG_TRACE_BEGIN | FLAG_TRACE_END;

	if (walk->fup.awaits_tip) {
		yield_async_branch(walk);
	} else if (walk->quick && ip) {
		walk->at.ip = ip;
		walk->bounds.earliest = walk->timing.clock.time;
		if (walk->at.packet->type == PACKET_PGD)
			yield(walk, (struct pt_state){ STATE_BRANCH, 0, ip, flags }, true);
		else
			sample_packet_ip(walk);
	}
}

/* A packet that gives a sample: at the FUP that is to follow, or else where the decoder stands. */
static void add_event(struct walk *walk, unsigned int type, bool has_fup)
{
	walk->fup.state.type |= type;
	walk->fup.no_tip |= has_fup;
	if (walk->fup.no_tip)
		return;
	walk->fup.state.ip = walk->at.ip;
	yield(walk, walk->fup.state, true);
	walk->fup.state = (struct pt_state){ 0 };
}

static void read_event(struct walk *walk)
{
	const struct pt_sent_packet *packet = walk->at.packet;
	struct pt_state *state = &walk->fup.state;

	if (packet->type == PACKET_MWAIT) {
		state->mwait = packet->value;
		add_event(walk, STATE_MWAIT, true);
	} else if (packet->type == PACKET_PWRE) {
		if (walk->fup.no_tip || !walk->query->itrace.power ||
		    !quirk_on(walk->quirks, DEFECT(pt_sleep_state_lost)))
			state->pwre = packet->value;
		add_event(walk, STATE_PWRE, false);
	} else if (packet->type == PACKET_EXSTOP) {
		add_event(walk, STATE_EXSTOP, packet->detail);
	} else if (packet->type == PACKET_PWRX || packet->type == PACKET_PTWRITE) {
		state->payload = packet->value;
		add_event(walk, packet->type == PACKET_PWRX ? STATE_PWRX : STATE_PTWRITE,
			  packet->detail);
	} else if (packet->type == PACKET_EVD) {
		state->evd = packet;
	} else if (packet->type == PACKET_CFE) {
		state->type |= STATE_EVENT;
		state->payload = packet->value;
		walk->fup.no_tip = packet->detail;
	}
}

static void read_mode(struct walk *walk)
{
	const struct pt_sent_packet *packet = walk->at.packet;
	bool in_psb = walk->at.context.in_psb, only_status = in_psb || !walk->at.context.tracing;

	if (packet->type == PACKET_MODE_EXEC) {
		walk->mode.next_iflag = packet->value;
		walk->mode.iflag = in_psb ? packet->value : walk->mode.iflag;
		walk->fup.no_tip = !only_status && packet[1].type == PACKET_FUP;
	} else if (only_status) {
		walk->mode.in_transaction = packet->value;
	} else {
		walk->fup.state = (struct pt_state){ STATE_TRANSACTION, .flags = packet->value };
		walk->fup.no_tip = packet->value != FLAG_ABORT;
	}
}

static void end_psb(struct walk *walk, bool was_lost)
{
	uint64_t ip = walk->at.psb->value;
	struct pt_state state = { STATE_PSB, was_lost ? 0 : ip, was_lost ? ip : 0,
				  .exact_ip = !was_lost };

	walk->at.ip = ip ?: walk->at.ip;
	state.type |= walk->quick && ip && walk->at.synced ? STATE_INSTRUCTION : 0;
	yield(walk, state, true);
	if (ip && !walk->at.synced)
		sample_packet_ip(walk);
	walk->at.synced = true;
}

/* After an error, perf goes on at a PSB+, or at the first branch target with a full IP. */
static void resync(struct walk *walk, bool in_psb)
{
	const struct pt_sent_packet *packet = walk->at.packet;

	if (packet->type == PACKET_MODE_TSX)
		walk->mode.in_transaction = packet->value == FLAG_IN_TRANSACTION;
	if (packet->type == PACKET_TIP || (packet->type == PACKET_FUP && in_psb))
		walk->at.context.tracing = true;
	if (((packet->type == PACKET_TIP || packet->type == PACKET_PGE) &&
	     packet->detail & PT_FULL_IP) ||
	    (packet->type == PACKET_FUP && walk->at.stale_bits)) {
		walk->at.lost = false;
		begin_trace(walk);
	} else if (packet->type == PACKET_PSBEND && in_psb) {
		walk->at.lost = !walk->at.psb->value &&
				quirk_on(walk->quirks, DEFECT(pt_resync_forgets_psb));
		end_psb(walk, true);
	}
}

/* With the code walked up to the packet's place. */
static void act_on_packet(struct walk *walk, bool new_ratio)
{
	switch (walk->at.packet->type) {
	case PACKET_PSBEND:
		if (!walk->at.stale_bits)
			end_psb(walk, false);
		break;
	case PACKET_FUP:
		read_fup(walk);
		break;
	case PACKET_PGE:
		begin_trace(walk);
		break;
	case PACKET_TIP:
	case PACKET_PGD:
		read_tip(walk);
		break;
	case PACKET_MODE_EXEC:
	case PACKET_MODE_TSX:
		read_mode(walk);
		break;
	case PACKET_OVF:
		fail(walk, PT_ERROR_OVERFLOW);
		walk->mode.overflowed = true;
		break;
	default:
		if (new_ratio && !walk->at.context.in_psb)
			yield(walk, (struct pt_state){ .ip = walk->at.ip }, true);
		read_event(walk);
	}
}

/* What a packet says of time and context holds before the code up to it is walked. */
static void read_context(struct walk *walk, const struct pt_sent_packet *packet)
{
	struct pt_context *context = &walk->at.context;

	/* With a threshold, only a packet directly after a CYC has its exact count. */
	if (walk->trace->options.cyc_thresh && !context->after_cyc && !context->in_psb &&
	    !walk->fup.awaits_tip && !walk->at.lost)
		walk->timing.ipc.fresh = false;
	if (packet->type == PACKET_CYC)
		pt_timing_read_cyc(&walk->timing, packet->value, context->tracing,
				   latest_time(walk), walk->quirks);
	else
		pt_timing_read(&walk->timing, packet, *context, walk->quirks);
	context->after_cyc = packet->type == PACKET_CYC;
	if (packet->type == PACKET_PGE || packet->type == PACKET_OVF)
		context->tracing = packet->type == PACKET_PGE;
	if (packet->type == PACKET_PSB || packet->type == PACKET_PSBEND)
		context->in_psb = packet->type == PACKET_PSB;
	if (packet->type == PACKET_PSB)
		walk->at.psb = packet;
	if (packet->type == PACKET_TSC || packet->type == PACKET_MTC)
		walk->bounds.latest = 0;
}

/* perf may look ahead at the FUP of a PSB+ while it still has the Last IP from before the PSB. */
static void track_last_ip(struct walk *walk, const struct pt_sent_packet *packet, bool walks)
{
	struct position *at = &walk->at;

	if (packet->type == PACKET_PSB) {
		const struct pt_sent_packet *fup = packet;
		uint64_t kept = 0;

		while (packet->value && fup->type != PACKET_FUP)
			fup++;
		if (walks && packet->value && !(fup->detail & PT_FULL_IP))
			kept = (at->last_ip ^ at->stale_bits) & UINT64_MAX << 8 * fup->detail;
		at->stale_bits =
			kept && quirk_on(walk->quirks, DEFECT(pt_psb_fup_misread)) ? kept : 0;
		at->last_ip = 0;
	} else if (packet->type >= PACKET_TIP && packet->type <= PACKET_FUP && packet->value) {
		at->last_ip = packet->value;
		at->stale_bits = packet->detail & PT_FULL_IP ? 0 : at->stale_bits;
	}
}

static void read_packet(struct walk *walk)
{
	const struct pt_sent_packet *packet = walk->at.packet;
	bool walks = walk->at.psb && !walk->quick && !walk->at.lost,
	     in_psb = walk->at.context.in_psb;
	bool new_ratio =
		packet->type == PACKET_CBR && packet->value != walk->timing.timestamp.ratio;

	/* Under qq, perf reads nothing but each PSB+. */
	if (walk->quick > 1 && !in_psb && packet->type != PACKET_PSB)
		return;
	read_context(walk, packet);
	track_last_ip(walk, packet, walks);
	walk->next_insn =
		walks ? MAX(walk->next_insn, packet->first) : packet->first + packet->count;
	if (walk->at.lost)
		resync(walk, in_psb);
	else if (!walks || walk_code(walk))
		act_on_packet(walk, new_ratio);
	else
		return;
	if (packet->type == PACKET_PGD) {
		walk->at.context.tracing = false;
		walk->period.skips_deadline = true;
	}
}

static void restart(struct walk *walk, const struct pt_sent_packet *psb, bool misdated)
{
	walk->at = (struct position){ psb };
	walk->fup = (struct fup_event){ 0 };
	walk->timing.timestamp.now = 0;
	walk->bounds.latest = 0;
	walk->timing.misdated = misdated;
	walk->period.skips_deadline = true;
}

/* The other event's samples are there whether or not the trace around them is. */
static void take_samples(struct walk *walk, const struct pt_sent_packet *end)
{
	for (const struct pt_sent_packet *at = walk->at.packet; at < end; at++) {
		struct pt_state state = { STATE_SAMPLE, at->value, .exact_ip = true, .tid = at->tid,
					  .tid_by_records = at->tid };

		state.earliest = state.latest = state.estimate = at->detail;
		if (at->type == MARKER_SAMPLE)
			g_array_append_val(walk->out.states, state);
	}
}

static void walk_range(struct walk *walk, struct pt_packet_range range)
{
	const struct time_ranges *asked = &walk->query->time_ranges;
	const struct pt_sent_packet *packet,
		*psb = asked->count ? pt_last_psb_before(range, asked->ranges[0].start) : NULL;

	take_samples(walk, psb ?: range.first);
	restart(walk, psb ?: range.first, false);
	walk->out.trace_nr++;
	while ((packet = walk->at.packet) < range.end && !walk->out.done) {
		if (packet->type == MARKER_SAMPLE)
			take_samples(walk, packet + 1);
		else if (packet->type == MARKER_SWITCH_IN)
			walk->out.switch_in = packet->detail;
		else if (packet->type != PACKET_PAD && packet->type != MARKER_RECORD_END)
			read_packet(walk);
		psb = walk->at.fast_forward_to;
		if (psb)
			restart(walk, psb,
				pt_in_one_record(packet, psb) &&
					quirk_on(walk->quirks, DEFECT(pt_leap_loses_time)));
		else
			walk->at.packet++;
	}
}

GArray *pt_walk(const struct pt_trace *trace, unsigned int buffer, const struct query *query,
		struct quirks *quirks)
{
	const GArray *packets = trace->buffers[buffer].packets;
	g_autoptr(GArray) ranges =
		pt_contiguous_ranges(&trace->buffers[buffer], trace->options.window);
	struct walk walk = {
		trace,
		query,
		quirks,
		.quick = MAX(query->itrace.quick, trace->options.branches == PT_BRANCHES_NO_TNT),
		.insns = trace->buffers[buffer].insns,
		.at.packet = (const void *)packets->data,
		.timing = { { &trace->options }, { run_clock.nominal_ratio } },
		.bounds.run_end = run_last_tsc(trace->run),
		.period = pt_period_for(&query->itrace, &run_clock),
		.switches = { buffer, .tid = RUN_IDLE },
		.out.states = g_array_new(FALSE, FALSE, sizeof(struct pt_state)),
	};

	if (!packets->len)
		return walk.out.states;
	walk.end = walk.at.packet + packets->len;
	if (trace->options.file == PT_FILE_PIPE && trace->options.window &&
	    trace->run->layout.sampled && quirk_on(quirks, DEFECT(pt_piped_samples_ignored)))
		g_array_set_size(ranges, 0);
	array_for_each(const struct pt_packet_range, range, ranges)
		walk_range(&walk, *range);
	take_samples(&walk, walk.end);
	return walk.out.states;
}
