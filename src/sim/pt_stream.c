// SPDX-License-Identifier: GPL-2.0-only
#include "src/sim/pt_stream.h"

#include "src/base/each.h"

enum {
	SHORT_TNT_BITS = 6,
	LONG_TNT_BITS = 47,
	OPCODE_MODE = 0x99,
};

struct deferred_tip {
	uint64_t ip;
	unsigned int reach;
};

void pt_stream_init(struct pt_stream *stream, const struct pt_options *options,
		    struct pt_buffer *packet_log)
{
	struct pt_config config = { .size = sizeof(config),
				    .begin = stream->scratch,
				    .end = stream->scratch + sizeof(stream->scratch) };

	*stream = (struct pt_stream){
		.options = *options,
		.packet_log = packet_log,
		.libipt = pt_alloc_encoder(&config),
		.bytes = g_byte_array_new(),
		.deferred = g_array_new(FALSE, FALSE, sizeof(struct deferred_tip)),
	};
}

void pt_stream_clear(struct pt_stream *stream)
{
	pt_free_encoder(stream->libipt);
	g_byte_array_unref(stream->bytes);
	g_array_unref(stream->deferred);
}

void pt_stream_retire(struct pt_stream *stream, const struct step *step)
{
	if (stream->options.branches == PT_BRANCHES_NONE)
		return;
	stream->retired += 1U + step->insn.lead;
	if (stream->packet_log)
		g_array_append_vals(stream->packet_log->insns, step, 1);
}

/* @reach is how many instructions, from the start, a decoder knows once it has this packet. */
static void write_bytes(struct pt_stream *stream, const uint8_t *bytes, unsigned int size,
			struct pt_sent_packet sent, unsigned int reach)
{
	g_byte_array_append(stream->bytes, bytes, size);
	sent.position = stream->position;
	sent.tid = stream->tid;
	sent.first = stream->accounted;
	sent.count = MAX(reach, stream->accounted) - stream->accounted;
	if (stream->packet_log)
		g_array_append_val(stream->packet_log->packets, sent);
	stream->position += size;
	stream->accounted += sent.count;
}

static void write_packet(struct pt_stream *stream, struct pt_packet packet,
			 struct pt_sent_packet sent, unsigned int reach)
{
	int size = pt_enc_next(stream->libipt, &packet);

	if (size < 0)
		g_error("libipt cannot encode a packet of type %d: %s", packet.type,
			pt_errstr(pt_errcode(size)));
	pt_enc_sync_set(stream->libipt, 0);
	write_bytes(stream, stream->scratch, (unsigned int)size, sent, reach);
}

/* An address drops the upper bytes that it shares with the last one. */
static enum pt_ip_compression choose_form(struct pt_stream *stream, enum pt_sent_type type,
					  uint64_t ip)
{
	uint64_t changed = stream->needs_full_ip ? UINT64_MAX : ip ^ stream->last_ip;

	if (!ip)
		return pt_ipc_suppressed;
	stream->needs_full_ip = false;
	stream->last_ip = ip;
	if (stream->options.verbose && type != PACKET_FUP && ++stream->addresses % 3 == 0)
		return stream->addresses % 2 && !(changed >> 48) ? pt_ipc_update_48 : pt_ipc_full;
	return !(changed >> 16) ? pt_ipc_update_16 :
	       !(changed >> 32) ? pt_ipc_update_32 :
				  pt_ipc_sext_48;
}

static void write_ip(struct pt_stream *stream, enum pt_sent_type type, uint64_t ip,
		     unsigned int reach)
{
	static const enum pt_packet_type types[] = { [PACKET_TIP] = ppt_tip,
						     [PACKET_PGE] = ppt_tip_pge,
						     [PACKET_PGD] = ppt_tip_pgd,
						     [PACKET_FUP] = ppt_fup };
	static const unsigned int bytes_sent[] = { [pt_ipc_update_16] = 2,
						   [pt_ipc_update_32] = 4,
						   [pt_ipc_update_48] = 6,
						   [pt_ipc_sext_48] = 6 | PT_FULL_IP,
						   [pt_ipc_full] = 8 | PT_FULL_IP };
	enum pt_ip_compression form = choose_form(stream, type, ip);

	write_packet(stream, (struct pt_packet){ .type = types[type], .payload.ip = { form, ip } },
		     (struct pt_sent_packet){ type, ip, bytes_sent[form] }, reach);
}

static void close_tnt(struct pt_stream *stream)
{
	struct pt_packet packet = { .type = stream->tnt_count > SHORT_TNT_BITS ? ppt_tnt_64 :
										 ppt_tnt_8,
				    .payload.tnt = { stream->tnt_count, stream->tnt_bits } };

	if (!stream->tnt_count)
		return;
	write_packet(
		stream, packet,
		(struct pt_sent_packet){ PACKET_TNT, 1ULL << stream->tnt_count | stream->tnt_bits },
		stream->tnt_reach);
	stream->tnt_bits = stream->tnt_count = 0;
	array_for_each(const struct deferred_tip, tip, stream->deferred)
		write_ip(stream, PACKET_TIP, tip->ip, tip->reach);
	g_array_set_size(stream->deferred, 0);
}

void pt_stream_put(struct pt_stream *stream, struct pt_packet packet, struct pt_sent_packet sent)
{
	close_tnt(stream);
	write_packet(stream, packet, sent, 0);
}

void pt_stream_put_bytes(struct pt_stream *stream, const uint8_t *bytes, unsigned int size,
			 struct pt_sent_packet sent)
{
	close_tnt(stream);
	write_bytes(stream, bytes, size, sent, 0);
}

void pt_stream_put_cyc(struct pt_stream *stream)
{
	uint64_t cycles = stream->cycles - stream->cycles_at_last_cyc;

	if (!stream->options.cyc || !cycles || cycles < 1U << stream->options.cyc_thresh >> 1)
		return;
	pt_stream_put(stream, (struct pt_packet){ .type = ppt_cyc, .payload.cyc.value = cycles },
		      (struct pt_sent_packet){ PACKET_CYC, cycles });
	stream->cycles_at_last_cyc = stream->cycles;
}

void pt_stream_put_ip(struct pt_stream *stream, enum pt_sent_type type, uint64_t ip)
{
	close_tnt(stream);
	write_ip(stream, type, ip, stream->retired);
	if (stream->options.verbose && type == PACKET_PGD)
		pt_stream_put(
			stream,
			(struct pt_packet){ .type = ppt_mnt, .payload.mnt = { stream->position } },
			(struct pt_sent_packet){ PACKET_MNT, stream->position });
	else if (stream->options.verbose)
		pt_stream_put(stream, (struct pt_packet){ .type = ppt_pad },
			      (struct pt_sent_packet){ PACKET_PAD });
}

void pt_stream_defer_tip(struct pt_stream *stream, uint64_t ip)
{
	g_array_append_vals(stream->deferred, &(struct deferred_tip){ ip, stream->retired }, 1);
}

void pt_stream_put_bit(struct pt_stream *stream, bool taken)
{
	if (stream->options.branches != PT_BRANCHES_ALL)
		return;
	if (!stream->tnt_count)
		pt_stream_put_cyc(stream);
	stream->tnt_bits = stream->tnt_bits << 1 | taken;
	stream->tnt_reach = stream->retired;
	if (++stream->tnt_count == (stream->options.long_tnt ? LONG_TNT_BITS : SHORT_TNT_BITS))
		close_tnt(stream);
}

void pt_stream_put_psb(struct pt_stream *stream, uint64_t ip)
{
	close_tnt(stream);
	write_packet(stream, (struct pt_packet){ .type = ppt_psb },
		     (struct pt_sent_packet){ PACKET_PSB, ip }, stream->retired);
	stream->last_ip = 0;
	stream->needs_full_ip |= stream->options.full_ip_after_psb;
	stream->return_count = 0;
}

void pt_stream_put_overflow(struct pt_stream *stream)
{
	pt_stream_put(stream, (struct pt_packet){ .type = ppt_ovf },
		      (struct pt_sent_packet){ PACKET_OVF });
	stream->accounted = stream->retired;
	stream->needs_full_ip = true;
}

void pt_stream_put_mode(struct pt_stream *stream, uint8_t mode)
{
	stream->mode = mode;
	pt_stream_put_bytes(
		stream, (uint8_t[]){ OPCODE_MODE, mode }, 2,
		(struct pt_sent_packet){ PACKET_MODE_EXEC, !!(mode & PT_MODE_INTERRUPTS_ON) });
}

void pt_stream_push_return(struct pt_stream *stream, uint64_t address)
{
	stream->returns[++stream->return_top % PT_RETURN_STACK_SIZE] = address;
	stream->return_count = MIN(stream->return_count + 1, PT_RETURN_STACK_SIZE);
}

/*
 * A CPU may leave any return uncompressed. Decoders differ in whether such a return pops their
 * own stack, so after one we compress only returns from later calls, which suits them all.
 */
void pt_stream_put_return(struct pt_stream *stream, uint64_t target)
{
	if (stream->options.compress_returns && stream->return_count &&
	    stream->returns[stream->return_top-- % PT_RETURN_STACK_SIZE] == target) {
		stream->return_count--;
		pt_stream_put_bit(stream, true);
	} else {
		stream->return_count = 0;
		pt_stream_put_cyc(stream);
		pt_stream_put_ip(stream, PACKET_TIP, target);
	}
}

GBytes *pt_stream_flush(struct pt_stream *stream)
{
	uint64_t window = stream->options.window;
	GBytes *bytes;

	close_tnt(stream);
	for (; stream->position % 8; stream->position++)
		g_byte_array_append(stream->bytes, (const uint8_t[]){ 0 }, 1);
	write_bytes(stream, NULL, 0,
		    (struct pt_sent_packet){
			    MARKER_RECORD_END,
			    stream->position -
				    (window ? MIN(window, stream->position) : stream->bytes->len) },
		    0);
	bytes = g_byte_array_free_to_bytes(stream->bytes);
	stream->bytes = g_byte_array_new();
	return bytes;
}
