// SPDX-License-Identifier: GPL-2.0-only
/* From the items of an Intel PT trace to the samples that perf-intel-pt(1) describes. */
#include "src/model/pt_walk.h"
#include "src/model/record.h"

/* Under sN a cbr sample is let through this many samples early, so that it precedes the first. */
#define CBR_LEAD 4

static void start(struct edit *edit, enum event_kind kind, bool has_ip)
{
	const struct pt_state *state = edit->pt;

	sampler_start(edit, kind, &edit->item);
	edit->sample->ip = edit->item.ip;
	edit->sample->known |= has_ip ? FIELD_IP : 0;
	if (!state || !(edit->sampler->origin & FIELD_TIME))
		return;
	edit->estimate = tsc_to_ns(state->estimate);
	event_set_time(edit->sample, tsc_to_ns(state->earliest), tsc_to_ns(state->latest));
	if (state->misdated)
		edit_expect_estimate(edit);
}

/*
 * libipt does not tell the interrupt flag. User code always has it set, but perf takes it to be
 * clear until the first MODE.Exec.
 */
static bool knows_interrupt_flag(const struct edit *edit, const struct pt_queue *queue)
{
	const struct trace_info *info = edit->sampler->info;

	return edit->pt || !info->event_trace || (!info->kernel && queue->has_flow);
}

static void start_flow(struct edit *edit, struct pt_queue *queue, enum event_kind kind)
{
	start(edit, kind, true);
	if (!knows_interrupt_flag(edit, queue))
		edit->sample->flags_slack = FLAG_INTERRUPTS_OFF | FLAG_INTERRUPTS_TOGGLE;
	queue->has_flow = true;
	edit->sample->known |= FIELDS_FLOW | (edit->sampler->space ? FIELD_PERIOD : 0);
	edit->sample->addr = edit->item.addr;
	edit->sample->flags = edit->item.flags;
}

static void describe(struct edit *edit, unsigned int size)
{
	sampler_describe(edit, size);
	if (edit->stacks && edit->sample->known & FIELD_IP)
		stacks_attach(edit->stacks, &edit->sampler->query->itrace, edit->sample);
}

/* Starts the sample of a packet, which has an address only if the trace tells it. */
static void start_packet(struct edit *edit, enum event_kind kind)
{
	start(edit, kind,
	      edit->pt &&
		      (edit->pt->exact_ip || edit->pt->type & (STATE_INSTRUCTION | STATE_BRANCH)));
	describe(edit, NO_CODE);
}

/* Under q, user code may be put down to the idle task, which has no mappings. */
static bool selects(struct edit *edit, bool counts)
{
	if (edit->pt && edit->item.tid == RUN_IDLE && edit->pt->tid != RUN_IDLE)
		edit_lose_user_symbols(edit);
	return sampler_selects(edit, counts);
}

static void show(struct edit *edit, bool counts)
{
	if (selects(edit, counts))
		sampler_add(edit);
}

/* A sample has the counts since the last one of its kind that had them. */
static bool show_with_ipc(struct edit *edit, struct pt_queue *queue)
{
	const struct pt_state *state = edit->pt;
	__auto_type shown = &queue->ipc_shown[edit->sample->kind];

	if (!selects(edit, true))
		return false;
	if (state && state->has_ipc && state->cycles != shown->cycles) {
		edit->sample->insns = state->insns - shown->insns;
		edit->sample->cycles = state->cycles - shown->cycles;
		*shown = (typeof(*shown)){ state->insns, state->cycles };
	}
	edit->sample->known |= edit->sampler->query->pinned & PINNED_IPC ? FIELDS_IPC : 0;
	sampler_add(edit);
	return true;
}

/*
 * Where decoding has begun anew, the stacks from before mean nothing. So it is after a change of
 * CPU if trace is overwritten, since any part of the thread's run may be missing there.
 */
static bool follows_gap(const struct edit *edit)
{
	if (edit->stacks->queue == edit->item.queue + 1)
		return edit->stacks->trace_nr != edit->pt->trace_nr;
	return edit->stacks->queue && edit->sampler->info->overwritten;
}

static void sample_branch(struct edit *edit, struct pt_queue *queue)
{
	start_flow(edit, queue, EVENT_BRANCH);
	edit->sample->optional = edit->item.marks & ITEM_IN_GAP;
	if (edit->pt && follows_gap(edit) && query_needs_stacks(edit->sampler->query))
		stacks_clear(edit->stacks);
	if (edit->pt)
		edit->stacks->trace_nr = edit->pt->trace_nr;
	if (sampler_take_branch(edit, edit->item.size))
		show_with_ipc(edit, queue);
}

/* Where perf walks no code, it knows neither an instruction's kind nor how many came before it. */
static void sample_instruction(struct edit *edit, struct pt_queue *queue)
{
	start_flow(edit, queue, EVENT_INSTRUCTION);
	describe(edit, edit->item.size);
	if (edit->sampler->query->itrace.quick || edit->sampler->info->no_tnt)
		edit->sample->known &= ~(uint64_t)FIELD_FLAGS;
	else
		edit->sample->period = queue->insns - queue->insns_shown;
	if (show_with_ipc(edit, queue) || !edit->pt)
		queue->insns_shown = queue->insns;
}

static void sample_psb(struct edit *edit)
{
	start_packet(edit, EVENT_PSB);
	/* perf counts the bytes that it has read, and snapshots leave some out. */
	edit->sample->known |= edit->sampler->info->overwritten ? 0 : FIELD_POSITION;
	edit->sample->position = edit->item.position;
	show(edit, true);
}

static void start_ratio(struct edit *edit, uint64_t ratio)
{
	start(edit, EVENT_CBR, edit->sampler->query->pinned & PINNED_CBR_POSITION);
	describe(edit, NO_CODE);
	edit->sample->known |= FIELD_RATIO;
	edit->sample->ratio = ratio;
}

/* The sample of a packet named @name, if the state has @type. */
static void sample_packet(struct edit *edit, unsigned int type, const char *name, uint64_t header,
			  uint64_t payload)
{
	struct event *sample = edit->sample;

	if (!(edit->pt->type & type))
		return;
	start_packet(edit, type & (STATE_MWAIT | STATE_PWRE | STATE_EXSTOP | STATE_PWRX) ?
				   EVENT_POWER :
				   EVENT_SYNTH);
	sample->text = g_intern_string(name);
	sample->known |= FIELD_HEADER | FIELD_PAYLOAD;
	sample->header = header;
	sample->payload = payload;
	if (type == STATE_IFLAG && !edit->sampler->query->itrace.quick) {
		sample->known |= FIELDS_FLOW;
		sample->addr = payload;
		sample->flags = edit->item.flags;
	}
	show(edit, true);
}

static void sample_events(struct edit *edit)
{
	const struct pt_state *state = edit->pt;
	bool via_branch = state->type & STATE_BRANCH;

	sample_packet(edit, STATE_EVENT, "evt",
		      state->payload | PT_RAW_EVENT_HAS_IP |
			      (state->evd ? PT_RAW_EVENT_HAS_DATA : 0),
		      state->evd ? state->evd->value : 0);
	sample_packet(edit, STATE_IFLAG, "iflag",
		      (state->iflag ? PT_RAW_IFLAG : 0) | (via_branch ? PT_RAW_VIA_BRANCH : 0),
		      via_branch ? state->addr : 0);
}

/* A ratio is shown whenever it differs from the last one shown. */
static void sample_power(struct edit *edit, struct pt_queue *queue)
{
	const struct pt_state *state = edit->pt;

	if (state->type & STATE_PSB)
		sample_psb(edit);
	if (state->ratio != queue->ratio_shown &&
	    edit->sampler->skipped + CBR_LEAD >= edit->sampler->query->itrace.skip) {
		start_ratio(edit, queue->ratio_shown = state->ratio);
		edit->sample->known |= FIELDS_CBR;
		edit->sample->mhz = state->ratio * (uint64_t)RUN_BUS_MHZ;
		edit->sample->percent =
			(100 * state->ratio + RUN_NOMINAL_RATIO / 2) / RUN_NOMINAL_RATIO;
		show(edit, false);
	}
	sample_packet(edit, STATE_MWAIT, "mwait", 0, state->mwait);
	sample_packet(edit, STATE_PWRE, "pwre", 0, state->pwre);
	sample_packet(edit, STATE_EXSTOP, "exstop", state->exact_ip ? PT_RAW_HAS_IP : 0, 0);
	sample_packet(edit, STATE_PWRX, "pwrx", 0, state->payload);
}

/* Stands for the cycles since the last one, so there is none until the trace has told of more. */
static void sample_cycles(struct edit *edit, struct pt_queue *queue)
{
	start_packet(edit, EVENT_CYCLES);
	edit->sample->known |= FIELD_PERIOD;
	edit->sample->period = edit->pt->cycles - queue->ipc_shown[EVENT_CYCLES].cycles;
	if (edit->pt->has_ipc && edit->sample->period)
		show_with_ipc(edit, queue);
}

/* No time range hides an error. */
static void sample_error(struct edit *edit, uint64_t code)
{
	struct event *sample = edit->sample;

	start(edit, EVENT_ERROR, edit->pt);
	sample->text = pt_error_name(code);
	/* The codes of damage are in no manual. */
	if (edit->pt || code == PT_ERROR_OVERFLOW || edit->sampler->query->pinned & PINNED_WORDING)
		sample->known |= FIELD_PAYLOAD;
	sample->payload = code;
	if (!(sample->payload == PT_ERROR_OVERFLOW &&
	      edit->sampler->query->itrace.hides_overflows) &&
	    selects(edit, false))
		events_add(edit->sampler->events, sample);
}

static void sample_other_event(struct edit *edit)
{
	start(edit, EVENT_SAMPLE, true);
	sampler_describe(edit, NO_CODE);
	edit->sample->text = counter_name(COUNTER_FAULT);
	stacks_attach_to_other_event(edit->stacks, &edit->sampler->query->itrace,
				     edit->sampler->quirks, edit->sample);
	show(edit, false);
}

void pt_sample_state(struct edit *edit, struct pt_queue *queue)
{
	const struct itrace *itrace = &edit->sampler->query->itrace;
	const struct pt_state *state = edit->pt;

	if (!sampler_take_item(edit))
		return;
	if (state->type & (STATE_ERROR | STATE_SAMPLE)) {
		if (state->type & STATE_ERROR)
			sample_error(edit, state->payload);
		else
			sample_other_event(edit);
		return;
	}
	queue->insns = state->insns;
	if (itrace_has_any(itrace, "I"))
		sample_events(edit);
	if (itrace->power)
		sample_power(edit, queue);
	if (state->type & STATE_INSTRUCTION && itrace->instructions)
		sample_instruction(edit, queue);
	if (state->type & STATE_INSTRUCTION && itrace->cycles)
		sample_cycles(edit, queue);
	if (state->type & STATE_TRANSACTION && itrace_has_any(itrace, "x")) {
		start_flow(edit, queue, EVENT_TRANSACTION);
		describe(edit, edit->item.size);
		show(edit, true);
	}
	if (itrace_has_any(itrace, "w"))
		sample_packet(edit, STATE_PTWRITE, "ptwrite", state->exact_ip ? PT_RAW_HAS_IP : 0,
			      state->payload);
	if (state->type & STATE_BRANCH)
		sample_branch(edit, queue);
}

/* An instruction's sample has the target and the flags of the branch that it turns out to be. */
static void read_instruction(struct edit *edit, struct pt_queue *queue)
{
	const struct itrace *itrace = &edit->sampler->query->itrace;
	const struct trace_item *next;

	queue->insns += edit->item.count;
	if (itrace->unit == PERIOD_INSTRUCTIONS ?
		    queue->insns - queue->insns_shown < itrace->period :
		    edit->item.time < queue->due)
		return;
	if (itrace->unit != PERIOD_INSTRUCTIONS && itrace->period)
		queue->due = edit->item.time - edit->item.time % itrace->period + itrace->period;
	next = item_next(edit->span, ~(ITEM_BIT(ITEM_RATIO) | ITEM_BIT(ITEM_PSB)));
	if (next && next->kind == ITEM_BRANCH && next->size) {
		edit->item.addr = next->addr;
		edit->item.flags = next->flags;
	}
	sample_instruction(edit, queue);
}

/* perf shows a ratio only when it next has a sample, which in a gap may be after another has come.
 */
static void read_ratio(struct edit *edit, struct pt_queue *queue)
{
	bool optional =
		queue->ratio_surely_shown &&
		(edit->item.marks & ITEM_IN_GAP || edit->item.ratio == queue->ratio_surely_shown);

	start_ratio(edit, edit->item.ratio);
	edit->sample->optional = optional;
	queue->ratio_surely_shown =
		optional ? queue->ratio_surely_shown : (unsigned int)edit->item.ratio;
	show(edit, false);
}

/* libipt does not tell where the last branch before a gap went, and perf may. */
static void read_gap(struct edit *edit)
{
	if (edit->item.count)
		sample_error(edit, edit->item.count);
	else if (edit->item.marks & ITEM_TO_NEXT_PSB)
		events_add(edit->sampler->events, &(struct event){ EVENT_GAP });
	else if (edit->item.ip && edit->sampler->query->itrace.branches)
		events_add(edit->sampler->events,
			   &(struct event){ EVENT_BRANCH, FIELD_IP, .ip = edit->item.ip,
					    .optional = true });
}

static void pt_sample(struct sampler *sampler, void *queue, struct item_span span)
{
	const struct itrace *itrace = &sampler->query->itrace;
	struct edit edit;

	edit_init(&edit, sampler, span);
	if (!sampler_take_item(&edit))
		return;
	if (edit.item.kind == ITEM_BRANCH)
		sample_branch(&edit, queue);
	else if (edit.item.kind == ITEM_RANGE && itrace->instructions)
		read_instruction(&edit, queue);
	else if (edit.item.kind == ITEM_RATIO && itrace->power)
		read_ratio(&edit, queue);
	else if (edit.item.kind == ITEM_PSB && itrace->power)
		sample_psb(&edit);
	else if (edit.item.kind == ITEM_GAP)
		read_gap(&edit);
	else if (edit.item.kind == ITEM_SAMPLE)
		sample_other_event(&edit);
}

const struct sample_rules pt_rules = { AREA_PT, sizeof(struct pt_queue), pt_sample };
