// SPDX-License-Identifier: GPL-2.0-only
#include "src/sim/pt_writer.h"

#include "src/sim/pt_non_flow.h"

enum {
	PAGE_TABLE_SHIFT = 12,
};

struct pt_writer {
	struct pt_stream stream;
	struct pt_timer timer;
	struct layout layout;
	unsigned int pid;
	bool is_32bit;

	bool in_transaction;
	bool overflowing, stopped, asleep;
	unsigned int since_sync, sleeps;
};

struct pt_writer *pt_writer_new(const struct pt_options *options, const struct layout *layout,
				struct pt_buffer *packet_log)
{
	struct pt_writer *writer = g_new(struct pt_writer, 1);

	*writer = (struct pt_writer){ .timer.timed = layout->timed, .layout = *layout };
	pt_stream_init(&writer->stream, options, packet_log);
	return writer;
}

void pt_writer_free(struct pt_writer *writer)
{
	pt_stream_clear(&writer->stream);
	g_free(writer);
}

static bool traces_branches(const struct pt_writer *writer)
{
	return writer->stream.options.branches != PT_BRANCHES_NONE;
}

/* The kernel is entered, and its tracing resumed, only with interrupts off. */
static uint8_t mode_on_arrival(const struct pt_writer *writer, uint64_t ip)
{
	if (ip >= KERNEL_START)
		return PT_MODE_64_BIT;
	return (writer->is_32bit ? PT_MODE_32_BIT : PT_MODE_64_BIT) |
	       (writer->stream.options.events ? PT_MODE_INTERRUPTS_ON : 0);
}

static void put_tsx(struct pt_writer *writer, bool inside, bool aborted)
{
	struct pt_packet_mode mode = { pt_mol_tsx, .bits.tsx = { inside, aborted } };

	writer->in_transaction = inside;
	pt_stream_put(&writer->stream, (struct pt_packet){ .type = ppt_mode, .payload.mode = mode },
		      (struct pt_sent_packet){ PACKET_MODE_TSX, inside	? FLAG_IN_TRANSACTION :
								aborted ? FLAG_ABORT :
									  0 });
}

static void put_page_table(struct pt_writer *writer)
{
	uint64_t cr3 = (1ULL + writer->pid) << PAGE_TABLE_SHIFT;

	if (writer->layout.kernel)
		pt_stream_put(&writer->stream,
			      (struct pt_packet){ .type = ppt_pip, .payload.pip.cr3 = cr3 },
			      (struct pt_sent_packet){ PACKET_PIP, cr3 });
}

static void put_target(struct pt_writer *writer, enum pt_sent_type type, uint64_t ip)
{
	pt_stream_put_cyc(&writer->stream);
	pt_stream_put_ip(&writer->stream, type, ip);
}

/* The same for a transfer that may change the mode. */
static void put_far_target(struct pt_writer *writer, enum pt_sent_type type, uint64_t ip)
{
	uint8_t mode = mode_on_arrival(writer, ip);

	pt_stream_put_cyc(&writer->stream);
	if (mode != writer->stream.mode || (writer->stream.options.verbose && type == PACKET_PGE))
		pt_stream_put_mode(&writer->stream, mode);
	pt_stream_put_ip(&writer->stream, type, ip);
}

/* @ip is 0 while nothing is traced. */
static void put_psb(struct pt_writer *writer, uint64_t ip)
{
	struct pt_stream *stream = &writer->stream;

	pt_stream_put_psb(stream, traces_branches(writer) ? ip : 0);
	writer->since_sync = 0;
	pt_put_clocks(stream, &writer->timer);
	put_page_table(writer);
	if (traces_branches(writer) && (stream->options.verbose || writer->in_transaction))
		put_tsx(writer, writer->in_transaction, false);
	if (traces_branches(writer))
		pt_stream_put_mode(&writer->stream,
				   writer->stream.mode ?: mode_on_arrival(writer, 0));
	if (traces_branches(writer) && ip)
		pt_stream_put_ip(stream, PACKET_FUP, ip);
	pt_stream_put(stream, (struct pt_packet){ .type = ppt_psbend },
		      (struct pt_sent_packet){ PACKET_PSBEND });
}

static void put_branch(struct pt_writer *writer, const struct insn *insn)
{
	struct pt_stream *stream = &writer->stream;
	uint64_t after = insn->ip + insn->size;
	bool indirect = insn->kind == INSN_CALL_INDIRECT || insn->kind == INSN_JUMP_INDIRECT;

	if (insn->kind == INSN_CALL_INDIRECT || (insn->kind == INSN_CALL && insn->next != after))
		pt_stream_push_return(stream, after);

	if (insn->ends_trace) {
		put_target(writer, PACKET_PGD, insn_target(insn));
		writer->stream.return_count = insn_target(insn) ? 0 : writer->stream.return_count;
	} else if (insn->kind == INSN_CONDITIONAL) {
		pt_stream_put_bit(stream, insn_taken(insn));
	} else if (insn->kind == INSN_RETURN) {
		pt_stream_put_return(stream, insn->next);
	} else if (indirect && stream->options.defer_tips && stream->tnt_count) {
		pt_stream_defer_tip(stream, insn->next);
	} else if (indirect) {
		put_target(writer, PACKET_TIP, insn->next);
	} else if (insn_needs_trace(insn)) {
		put_far_target(writer, PACKET_TIP, insn->next);
	}
}

/* The packets that are bound to an instruction's address come before it is accounted for. */
static void put_insn_packets(struct pt_writer *writer, const struct step *step)
{
	struct pt_stream *stream = &writer->stream;
	enum insn_kind kind = step->insn.kind;

	if (kind == INSN_PTWRITE) {
		pt_put_ptwrite(stream, step);
	} else if (kind == INSN_SET_CR3) {
		put_page_table(writer);
	} else if (kind == INSN_MWAIT && stream->options.sleeps) {
		pt_put_sleep(stream, writer->sleeps, step->insn.ip);
		writer->asleep = true;
	} else if ((kind == INSN_XBEGIN || kind == INSN_XEND) && traces_branches(writer)) {
		pt_stream_put_cyc(stream);
		put_tsx(writer, kind == INSN_XBEGIN, false);
		pt_stream_put_ip(stream, PACKET_FUP, step->insn.ip);
	} else if ((kind == INSN_CLI || kind == INSN_STI) && stream->options.events) {
		pt_stream_put_cyc(stream);
		pt_stream_put_mode(&writer->stream, writer->stream.mode ^ PT_MODE_INTERRUPTS_ON);
		pt_stream_put_ip(stream, PACKET_FUP, step->insn.ip);
	} else if ((kind == INSN_TRAP || kind == INSN_IRET) && stream->options.events) {
		pt_put_event(stream, step);
	}
}

static void retire(struct pt_writer *writer, const struct step *step)
{
	const struct insn *insn = &step->insn;

	put_insn_packets(writer, step);
	pt_stream_retire(&writer->stream, step);
	if (traces_branches(writer))
		put_branch(writer, insn);
	writer->since_sync += 1U + insn->lead;
	if (writer->since_sync >= writer->stream.options.sync_every && insn->next &&
	    !writer->asleep)
		put_psb(writer, insn->ends_trace ? 0 : insn->next);
}

static void put_async_branch(struct pt_writer *writer, const struct step *step)
{
	const struct insn *insn = &step->insn;

	if (step->kind == STEP_ABORT) {
		put_tsx(writer, false, true);
		writer->stream.return_count = 0;
	} else if (writer->stream.options.events && insn->ip < KERNEL_START) {
		pt_put_event(&writer->stream, step);
	}
	pt_stream_put_ip(&writer->stream, PACKET_FUP, insn->ip);
	if (insn->next)
		put_far_target(writer, PACKET_TIP, insn->next);
	else
		put_target(writer, PACKET_PGD, 0);
}

static void resume(struct pt_writer *writer, const struct step *step)
{
	struct pt_stream *stream = &writer->stream;

	if (stream->options.sleeps && !writer->layout.kernel && !stream->needs_full_ip) {
		pt_put_sleep(stream, writer->sleeps, 0);
		pt_put_wake(stream, writer->sleeps++);
	}
	if (!traces_branches(writer))
		return;
	if (step->in_transaction != writer->in_transaction)
		put_tsx(writer, step->in_transaction, false);
	/* An overflow that ends in traced code ends with a FUP, which means the same. */
	if (writer->overflowing)
		pt_stream_put_ip(stream, PACKET_FUP, step->insn.ip);
	else
		put_far_target(writer, PACKET_PGE, step->insn.ip);
	writer->overflowing = false;
}

/* When tracing is turned on, and after a deep sleep, the CPU tells the time anew. */
static void start(struct pt_writer *writer, const struct step *step)
{
	struct pt_stream *stream = &writer->stream;

	pt_pass_time(stream, &writer->timer, step, true);
	stream->cycles_at_last_cyc = stream->cycles - MAX(1, 1U << stream->options.cyc_thresh >> 1);
	writer->stream.return_count = 0;
	writer->overflowing = writer->stopped = false;
	if (stream->position)
		pt_put_clocks(stream, &writer->timer);
	else
		put_psb(writer, 0);
}

static void encode(struct pt_writer *writer, const struct step *step)
{
	struct pt_stream *stream = &writer->stream;

	switch (step->kind) {
	case STEP_INSN:
		retire(writer, step);
		break;
	case STEP_RESUME:
		resume(writer, step);
		break;
	case STEP_INTERRUPT:
	case STEP_FAULT:
	case STEP_ABORT:
		if (traces_branches(writer))
			put_async_branch(writer, step);
		break;
	case STEP_GAP:
		pt_stream_put_overflow(stream);
		writer->stream.return_count = 0;
		writer->overflowing = !step->insn.ends_trace;
		break;
	case STEP_STOP:
		pt_stream_put(stream, (struct pt_packet){ .type = ppt_stop },
			      (struct pt_sent_packet){ PACKET_STOP });
		writer->stopped = true;
		break;
	case STEP_RATIO:
		pt_put_cbr(stream, &writer->timer);
		break;
	case STEP_SWITCH_IN:
		pt_stream_put_bytes(stream, NULL, 0,
				    (struct pt_sent_packet){ MARKER_SWITCH_IN, 0, step->tsc });
		break;
	default:
		break;
	}
}

void pt_writer_step(struct pt_writer *writer, const struct step *step)
{
	struct pt_stream *stream = &writer->stream;

	stream->tid = step->tid;
	writer->pid = step->pid;
	writer->is_32bit = step->is_32bit;
	if (step->kind == STEP_SAMPLE)
		pt_stream_put_bytes(
			stream, NULL, 0,
			(struct pt_sent_packet){ MARKER_SAMPLE, step->insn.ip, step->tsc });
	if (step->kind == STEP_SAMPLE ||
	    step->kind == (writer->layout.whole_cpus ? STEP_START : STEP_SWITCH_IN)) {
		start(writer, step);
		return;
	}
	if (writer->asleep) {
		start(writer, step);
		pt_put_wake(stream, writer->sleeps++);
		writer->asleep = false;
	}
	pt_pass_time(stream, &writer->timer, step, writer->stopped || step->kind == STEP_GAP);
	encode(writer, step);
}

GBytes *pt_writer_flush(struct pt_writer *writer)
{
	return pt_stream_flush(&writer->stream);
}
