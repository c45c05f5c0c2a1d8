// SPDX-License-Identifier: GPL-2.0-only
#include "src/base/each.h"
#include "src/model/pt_route.h"
#include "src/model/pt_walker.h"

#define PTWRITE_BITS 64

static uint64_t period_time(const struct walk *walk)
{
	return walk->clock.now + walk->clock.insns_since;
}

static const struct insn *insn_at(const struct walk *walk, unsigned int index)
{
	return &g_array_index(walk->buffer->insns, struct step, index).insn;
}

static void count_insn(struct walk *walk, bool due)
{
	walk->next_insn++;
	walk->insns++;
	walk->insns_since_settled++;
	walk->clock.insns_since++;
	walk->period.walked++;
	if (due)
		pt_period_sampled(&walk->period, period_time(walk));
}

/* The interrupt flag that a MODE.Exec has announced takes effect at @stop. */
static void toggle_iflag(struct walk *walk, struct pt_stop *stop)
{
	if (walk->iflag == walk->next_iflag)
		return;
	stop->what |= STOP_IFLAG;
	stop->flags |= FLAG_INTERRUPTS_TOGGLE | (walk->iflag ? 0 : FLAG_INTERRUPTS_OFF);
	stop->iflag = walk->iflag = walk->next_iflag;
}

static void spell_ptwrite(struct walk *walk, bool settles)
{
	struct pt_stop stop = { STOP_PTWRITE, walk->ip };

	for (unsigned int i = walk->next_insn, bits = 0;
	     bits < PTWRITE_BITS && i < walk->buffer->insns->len; i++) {
		if (insn_at(walk, i)->kind == INSN_CONDITIONAL) {
			stop.payload = stop.payload << 1 | insn_taken(insn_at(walk, i));
			bits++;
		}
	}
	walk_stop(walk, stop, settles);
}

static void walk_insn(struct walk *walk, const struct insn *insn, bool due, bool settles)
{
	struct pt_stop stop = {
		.what = (insn_taken(insn) ? STOP_BRANCH : 0) | (due ? STOP_INSTRUCTION : 0),
		.ip = insn->ip,
		.addr = insn_target(insn),
		.flags = insn_flags(insn) | (walk->in_transaction ? FLAG_IN_TRANSACTION : 0),
		.size = insn->size,
	};

	count_insn(walk, due);
	walk->ip = insn_taken(insn) && !stop.addr ? insn->ip : insn->next;
	if (insn->ends_trace && insn->kind == INSN_CONDITIONAL &&
	    quirk_on(walk->quirks, QUIRK_PT_FILTER_EXIT_MISPLACED))
		stop.ip = insn->next;
	if (walk->note->type == NOTE_TIP && insn_needs_trace(insn))
		toggle_iflag(walk, &stop);
	if (settles)
		walk->earliest = walk->clock.exact;
	if (stop.what)
		walk_stop(walk, stop, settles);
	else if (insn->kind == INSN_CONDITIONAL)
		walk->clock.cycles_fresh = false;
	if (insn->kind == INSN_JUMP_OVER_MARK)
		spell_ptwrite(walk, settles);
}

static void fail(struct walk *walk, enum pt_error error)
{
	walk_stop(walk, (struct pt_stop){ STOP_ERROR, walk->ip, .payload = error }, true);
	walk->pending = (struct pt_stop){ 0 };
	walk->fup_alone = false;
	walk->ip = 0;
}

/* Returns whether it got to the place that the packet describes. */
static bool walk_code(struct walk *walk)
{
	const struct pt_note *note = walk->note;
	bool settles = false;
	uint64_t left = 0;

	while (walk->next_insn < note->first + note->count && !walk->done && !walk->leap_to) {
		const struct insn *insn = insn_at(walk, walk->next_insn);

		if (!left)
			left = pt_period_due(&walk->period, period_time(walk));
		if (range_holds(walk->trace->run->space->unreported, insn->ip)) {
			fail(walk, PT_ERROR_NO_CODE);
			walk->lost = true;
			/* If it was on its way to a PSB+, it has used that up. */
			walk->clock.in_psb = false;
			return false;
		}
		settles |= insn_needs_trace(insn);
		walk_insn(walk, insn, !--left, settles);
		if (insn_flags(insn))
			left = 0;
	}
	if (walk->done || walk->leap_to)
		return false;
	if (note->type == NOTE_TNT)
		walk_settle(walk);
	/* perf sets out once more, only to find that it is at the FUP's address. */
	walk->was_there =
		note->type == NOTE_FUP && !walk->clock.in_psb && walk->clock.tracing && !left;
	if (walk->was_there)
		pt_period_due(&walk->period, period_time(walk));
	return true;
}

/* Under q, perf walks no code, and takes each address in a packet for an instruction's. */
static void hop(struct walk *walk)
{
	struct pt_stop stop = { STOP_INSTRUCTION, walk->ip };

	walk->earliest = walk->clock.exact;
	toggle_iflag(walk, &stop);
	walk_stop(walk, stop, true);
}

static void begin(struct walk *walk)
{
	struct pt_stop stop = { STOP_BRANCH, 0, walk->note->value, FLAG_BRANCH | FLAG_TRACE_BEGIN };

	walk->ip = stop.addr;
	walk->earliest = walk->clock.exact;
	walk->clock.tracing = true;
	walk->overflowed = false;
	toggle_iflag(walk, &stop);
	walk_stop(walk, stop, true);
	if (walk->quick)
		hop(walk);
}

/* A FUP with no TIP places the packets before it. The flow goes on, and CLI or STI may join in. */
static void place_pending(struct walk *walk)
{
	struct pt_stop stop = walk->pending;

	stop.what |= walk->quick ? STOP_INSTRUCTION : 0;
	toggle_iflag(walk, &stop);
	if (stop.what & STOP_IFLAG && !walk->quick &&
	    pt_period_due(&walk->period, period_time(walk)) == 1) {
		count_insn(walk, true);
		stop.what |= STOP_INSTRUCTION;
		stop.size = 1;
		walk->ip += stop.size;
	}
	stop.unread = walk->was_there && !stop.size;
	walk_stop(walk, stop, true);
	walk->pending = (struct pt_stop){ 0 };
	walk->fup_alone = false;
}

static void read_fup(struct walk *walk)
{
	bool begins = !walk->clock.tracing;

	walk->earliest = walk->clock.exact;
	walk->ip = walk->note->value;
	if (walk->clock.in_psb) {
		walk->clock.tracing = true;
		if (begins && walk->clock.options->mtc && !walk->clock.options->cyc &&
		    !quirk_on(walk->quirks, QUIRK_PT_FIRST_IPC_FROM_ZERO))
			pt_clock_start_epoch(&walk->clock);
	} else if (walk->overflowed && !walk->fup_alone) {
		begin(walk);
	} else {
		walk->pending.ip = walk->ip;
		walk->pending.placed = true;
		walk->diverted = !walk->fup_alone;
		if (walk->fup_alone)
			place_pending(walk);
	}
}

/* The TIP or TIP.PGD after the FUP of an interrupt or an abort. */
static void divert(struct walk *walk)
{
	struct pt_stop stop = walk->pending;
	struct step step = { stop.what & STOP_TRANSACTION ? STEP_ABORT : STEP_INTERRUPT,
			     .insn.next = walk->note->value };

	stop.what |= STOP_BRANCH | (walk->quick ? STOP_INSTRUCTION : 0);
	stop.addr = step.insn.next;
	stop.flags = diversion_flags(&step);
	if (stop.flags & FLAG_ASYNC && !stop.addr &&
	    quirk_on(walk->quirks, QUIRK_PT_ASYNC_END_UNFLAGGED))
		stop.flags &= ~(uint64_t)FLAG_ASYNC;
	toggle_iflag(walk, &stop);
	walk->ip = stop.addr ?: walk->ip;
	walk->pending = (struct pt_stop){ 0 };
	walk->diverted = false;
	walk_stop(walk, stop, true);
	if (walk->quick && stop.addr)
		hop(walk);
}

static void read_target(struct walk *walk)
{
	const struct pt_note *note = walk->note;
	bool ends = note->type == NOTE_PGD;

	if (walk->diverted) {
		divert(walk);
	} else if (walk->quick && note->value) {
		walk->ip = note->value;
		walk->earliest = walk->clock.exact;
		if (ends)
			walk_stop(
				walk,
				(struct pt_stop){ STOP_BRANCH, 0, walk->ip,
						  FLAG_BRANCH | FLAG_TRACE_BEGIN | FLAG_TRACE_END },
				true);
		else
			hop(walk);
	}
	if (ends)
		walk->clock.tracing = walk->period.steady = false;
}

/* A packet that gives a sample: at the FUP that is to follow, or else wherever the walk stands. */
static void read_notice(struct walk *walk, unsigned int what, bool has_fup)
{
	walk->pending.what |= what;
	walk->fup_alone |= has_fup;
	if (walk->fup_alone)
		return;
	walk->pending.ip = walk->ip;
	walk_stop(walk, walk->pending, true);
	walk->pending = (struct pt_stop){ 0 };
}

static void read_aside(struct walk *walk)
{
	const struct pt_note *note = walk->note;
	struct pt_stop *pending = &walk->pending;

	switch (note->type) {
	case NOTE_MWAIT:
		pending->mwait = note->value;
		read_notice(walk, STOP_MWAIT, true);
		break;
	case NOTE_PWRE:
		if (walk->fup_alone || !walk->query->itrace.power ||
		    !quirk_on(walk->quirks, QUIRK_PT_SLEEP_STATE_LOST))
			pending->pwre = note->value;
		read_notice(walk, STOP_PWRE, false);
		break;
	case NOTE_EXSTOP:
		read_notice(walk, STOP_EXSTOP, note->detail);
		break;
	case NOTE_PWRX:
	case NOTE_PTWRITE:
		pending->payload = note->value;
		read_notice(walk, note->type == NOTE_PWRX ? STOP_PWRX : STOP_PTWRITE, note->detail);
		break;
	case NOTE_EVD:
		pending->evd = note;
		break;
	case NOTE_CFE:
		pending->what |= STOP_EVENT;
		pending->payload = note->value;
		walk->fup_alone = note->detail;
		break;
	default:
		break;
	}
}

static void read_mode(struct walk *walk)
{
	const struct pt_note *note = walk->note;
	bool status = walk->clock.in_psb || !walk->clock.tracing;

	if (note->type == NOTE_MODE_EXEC) {
		walk->next_iflag = note->value;
		walk->iflag = walk->clock.in_psb ? walk->next_iflag : walk->iflag;
		walk->fup_alone = !status && note[1].type == NOTE_FUP;
	} else if (status) {
		walk->in_transaction = note->value;
	} else {
		walk->pending = (struct pt_stop){ STOP_TRANSACTION, .flags = note->value };
		walk->fup_alone = note->value != FLAG_ABORT;
	}
}

static void end_psb(struct walk *walk, bool was_lost)
{
	uint64_t ip = walk->psb->value;
	bool hops = walk->quick && ip;
	struct pt_stop stop = { STOP_PSB, was_lost ? 0 : ip, was_lost ? ip : 0,
				.placed = !was_lost };

	walk->ip = ip ?: walk->ip;
	stop.what |= hops && walk->synced ? STOP_INSTRUCTION : 0;
	walk_stop(walk, stop, true);
	if (hops && !walk->synced)
		hop(walk);
	walk->synced = true;
}

/* perf goes on at a PSB+, or at the first branch target that does not rest on an earlier one. */
static void find_way_back(struct walk *walk, bool in_psb)
{
	const struct pt_note *note = walk->note;

	if (note->type == NOTE_PGD)
		walk->clock.tracing = walk->period.steady = false;
	if (note->type == NOTE_MODE_TSX)
		walk->in_transaction = note->value == FLAG_IN_TRANSACTION;
	if (note->type == NOTE_TIP || (note->type == NOTE_FUP && in_psb))
		walk->clock.tracing = true;
	if ((note->type == NOTE_TIP || note->type == NOTE_PGE) && note->detail & PT_ADDRESS_WHOLE) {
		walk->lost = false;
		begin(walk);
	} else if (note->type == NOTE_PSBEND && in_psb) {
		walk->lost =
			!walk->psb->value && quirk_on(walk->quirks, QUIRK_PT_RESYNC_FORGETS_PSB);
		end_psb(walk, true);
	}
}

/* @ratio is the one from before the packet. */
static void act_on_note(struct walk *walk, unsigned int ratio)
{
	switch (walk->note->type) {
	case NOTE_PSBEND:
		end_psb(walk, false);
		break;
	case NOTE_FUP:
		if (walk->pending.what & STOP_TRANSACTION)
			walk->in_transaction = walk->pending.flags == FLAG_IN_TRANSACTION;
		read_fup(walk);
		break;
	case NOTE_PGE:
		begin(walk);
		break;
	case NOTE_TIP:
	case NOTE_PGD:
		read_target(walk);
		break;
	case NOTE_MODE_EXEC:
	case NOTE_MODE_TSX:
		read_mode(walk);
		break;
	case NOTE_OVF:
		fail(walk, PT_ERROR_OVERFLOW);
		walk->overflowed = true;
		break;
	case NOTE_CBR:
		if (walk->clock.ratio != ratio && !walk->clock.in_psb)
			walk_stop(walk, (struct pt_stop){ .ip = walk->ip }, true);
		break;
	default:
		read_aside(walk);
		break;
	}
}

/* The defect: the cycles since the last known time are kept, and so count at the new ratio. */
static void read_clock(struct walk *walk, bool after_cyc)
{
	struct pt_clock *clock = &walk->clock;
	uint64_t anchor = clock->anchor, cycles = clock->anchor_cycles;
	unsigned int ratio = clock->ratio;

	pt_clock_read(clock, walk->note, after_cyc);
	if (walk->note->type == NOTE_CBR && clock->ratio != ratio && clock->options->cyc &&
	    quirk_on(walk->quirks, QUIRK_PT_CBR_RESCALES_CYCLES)) {
		clock->anchor = anchor;
		clock->anchor_cycles = cycles;
	}
}

static void read_note(struct walk *walk)
{
	const struct pt_note *note = walk->note;
	bool after_cyc = walk->previous && walk->previous->type == NOTE_CYC;
	unsigned int ratio = walk->clock.ratio;
	bool walks = walk->previous && !walk->quick && !walk->lost, in_psb = walk->clock.in_psb;

	if (note->type == NOTE_SWITCH_IN)
		walk->switched_in = note->detail;
	/* Under qq, it leaps from one PSB+ to the next. */
	if (note->type == NOTE_PAD || note->type >= NOTE_CUT ||
	    (walk->quick > 1 && !walk->clock.in_psb && note->type != NOTE_PSB))
		return;
	/* With a threshold, only a packet directly after a CYC has its exact count. */
	if (walk->clock.options->cyc_thresh && !after_cyc && !walk->clock.in_psb &&
	    !walk->diverted && !walk->lost)
		walk->clock.cycles_fresh = false;
	read_clock(walk, after_cyc);
	walk->previous = note;
	walk->psb = note->type == NOTE_PSB ? note : walk->psb;
	if (note->type == NOTE_TSC || note->type == NOTE_MTC)
		walk->latest = 0;
	walk->next_insn = MAX(walk->next_insn, note->first);
	if (!walks)
		walk->next_insn = note->first + note->count;
	if (walk->lost)
		find_way_back(walk, in_psb);
	else if (!walks || walk_code(walk))
		act_on_note(walk, ratio);
}

static void begin_anew(struct walk *walk, const struct pt_note *psb, bool stuck)
{
	pt_clock_restart(&walk->clock, stuck);
	walk->note = psb;
	walk->previous = walk->leap_to = NULL;
	walk->pending = (struct pt_stop){ 0 };
	walk->period.steady = walk->fup_alone = walk->diverted = walk->lost = walk->synced = false;
	walk->ip = 0;
}

static void take_sample(struct walk *walk, const struct pt_note *note)
{
	struct pt_stop stop = { STOP_SAMPLE, note->value, .placed = true, .tid = note->tid };

	stop.earliest = stop.latest = stop.estimate = note->detail;
	g_array_append_val(walk->stops, stop);
}

/* The other event's samples are there whether or not the trace around them is. */
static void pass_over(struct walk *walk, const struct pt_note *end)
{
	for (; walk->note < end; walk->note++)
		if (walk->note->type == NOTE_SAMPLE)
			take_sample(walk, walk->note);
}

static void walk_stretch(struct walk *walk, const struct pt_stretch *stretch)
{
	const struct slice *slice = &walk->query->slice;
	const struct pt_note *start =
		slice->count ?
			pt_last_psb_before(stretch->first, stretch->end, slice->ranges[0].start) :
			NULL;

	pass_over(walk, start ?: stretch->first);
	begin_anew(walk, walk->note, false);
	walk->stretch++;
	while (walk->note < stretch->end && !walk->done) {
		if (walk->note->type == NOTE_SAMPLE)
			take_sample(walk, walk->note);
		else
			read_note(walk);
		if (walk->leap_to)
			begin_anew(walk, walk->leap_to,
				   pt_in_one_record(walk->note, walk->leap_to) &&
					   quirk_on(walk->quirks, QUIRK_PT_LEAP_LOSES_TIME));
		else
			walk->note++;
	}
}

GArray *pt_walk(const struct pt_trace *trace, unsigned int buffer, const struct query *query,
		struct quirks *quirks)
{
	const GArray *notes = trace->buffers[buffer].notes;
	g_autoptr(GArray) stretches = pt_stretches(&trace->buffers[buffer], trace->options.window);
	struct walk walk = {
		.trace = trace,
		.buffer = &trace->buffers[buffer],
		.query = query,
		.quirks = quirks,
		.quick = MAX(query->itrace.quick, trace->options.branches == PT_BRANCHES_NO_TNT),
		.stops = g_array_new(FALSE, FALSE, sizeof(struct pt_stop)),
		.run_end = run_last_tsc(trace->run),
		.note = (const void *)notes->data,
		.period = pt_period_for(&query->itrace),
		.leaps = 1,
	};

	if (!notes->len)
		return walk.stops;
	walk.clock = (struct pt_clock){ .options = &trace->options, .end = walk.note + notes->len };
	array_for_each(const struct pt_stretch, stretch, stretches)
		walk_stretch(&walk, stretch);
	pass_over(&walk, walk.clock.end);
	return walk.stops;
}
