// SPDX-License-Identifier: GPL-2.0-only
/* The reference decoder for Intel PT. */
#include <stdio.h>
#include <string.h>

#include "decoders/aux.h"
#include "decoders/pt_packets.h"
#include "src/base/each.h"
#include "src/model/course.h"

#define OPCODE_ESCAPE 0x0f
#define OPCODE_CALL 0xe8

struct decoding {
	struct pt_insn_decoder *libipt;
	GArray *flow, *ratios;
	struct pt_insn last; /* its target is known only once the decoder has moved on */
	uint64_t ratio;
	bool aborting;
	uint64_t base; /* of libipt's offsets */
};

static int read_code(uint8_t *buffer, size_t size, const struct pt_asid *asid, uint64_t ip,
		     void *space)
{
	const struct mapping *mapping = space_mapping_at(space, ip);
	struct cursor code = { 0 };

	if (mapping) {
		code.at = mapping_bytes(mapping, &code.left);
		cursor_take(&code, ip - mapping->start);
	}
	size = MIN(size, code.left);
	cursor_read(&code, buffer, size);
	return size ? (int)size : -pte_nomap;
}

static void add_to(const struct decoding *decoding, GArray *events, struct event event)
{
	pt_insn_get_offset(decoding->libipt, &event.position);
	event.position += decoding->base;
	events_add(events, &event);
}

static void add_error(struct decoding *decoding, const char *text)
{
	add_to(decoding, decoding->flow,
	       (struct event){ .kind = EVENT_ERROR, .text = g_intern_string(text) });
}

static void add_branch(struct decoding *decoding, uint64_t ip, uint64_t addr, uint64_t flags)
{
	add_to(decoding, decoding->flow,
	       (struct event){ .kind = EVENT_BRANCH,
			       .known = FIELDS_FLOW,
			       .ip = ip,
			       .addr = addr,
			       .flags = FLAG_BRANCH | flags });
}

/* The flags of @insn, if it is a branch and has gone to @ip; otherwise 0. */
static uint64_t flags_of(const struct pt_insn *insn, uint64_t ip)
{
	/* A far transfer is a SYSCALL or SYSRET, which start with this after any prefix, or an INT
	 * or IRET. */
	uint64_t far = memchr(insn->raw, OPCODE_ESCAPE, insn->size) ? FLAG_SYSCALL : FLAG_INTERRUPT;

	switch (insn->iclass) {
	case ptic_call:
		return FLAG_BRANCH | FLAG_CALL;
	case ptic_return:
		return FLAG_BRANCH | FLAG_RETURN;
	case ptic_far_call:
		return FLAG_BRANCH | FLAG_CALL | far;
	case ptic_far_return:
		return FLAG_BRANCH | FLAG_RETURN | far;
	case ptic_cond_jump:
		return ip == insn->ip + insn->size ? 0 : FLAG_BRANCH | FLAG_CONDITIONAL;
	case ptic_jump:
		return FLAG_BRANCH;
	default:
		/* libipt calls a call to the next instruction no call at all. */
		return insn->raw[0] == OPCODE_CALL ? FLAG_BRANCH | FLAG_CALL : 0;
	}
}

static void arrive(struct decoding *decoding, uint64_t ip, uint64_t more_flags)
{
	uint64_t flags = flags_of(&decoding->last, ip);

	if (flags)
		add_branch(decoding, decoding->last.ip, ip, flags | more_flags);
	decoding->last = (struct pt_insn){ 0 };
}

static void take_event(struct decoding *decoding, const struct pt_event *event)
{
	if (event->type == ptev_enabled) {
		decoding->last = (struct pt_insn){ 0 };
		add_branch(decoding, 0, event->variant.enabled.ip, FLAG_TRACE_BEGIN);
	} else if (event->type == ptev_disabled && !event->ip_suppressed) {
		arrive(decoding, event->variant.disabled.ip, FLAG_TRACE_END);
	} else if (event->type == ptev_async_disabled) {
		arrive(decoding, event->variant.async_disabled.at, 0);
		add_branch(decoding, event->variant.async_disabled.at, 0,
			   FLAG_ASYNC | FLAG_TRACE_END);
	} else if (event->type == ptev_tsx && !event->status_update) {
		decoding->aborting = event->variant.tsx.aborted;
	} else if (event->type == ptev_async_branch) {
		arrive(decoding, event->variant.async_branch.from, 0);
		add_branch(
			decoding, event->variant.async_branch.from, event->variant.async_branch.to,
			decoding->aborting ? FLAG_ABORT : FLAG_ASYNC | FLAG_CALL | FLAG_INTERRUPT);
		decoding->aborting = false;
	} else if (event->type == ptev_overflow) {
		decoding->last = (struct pt_insn){ 0 };
		add_error(decoding, FLOW_OVERFLOW);
		if (!event->ip_suppressed)
			add_branch(decoding, 0, event->variant.overflow.ip, FLAG_TRACE_BEGIN);
	} else if (event->type == ptev_cbr && event->variant.cbr.ratio != decoding->ratio) {
		decoding->ratio = event->variant.cbr.ratio;
		add_to(decoding, decoding->ratios,
		       (struct event){
			       .kind = EVENT_CBR, .known = FIELD_RATIO, .ratio = decoding->ratio });
	}
}

/* Returns libipt's last status. */
static int follow(struct decoding *decoding)
{
	int status = pt_insn_sync_forward(decoding->libipt);

	while (status >= 0) {
		struct pt_event event;
		struct pt_insn insn = { 0 };

		if (status & pts_event_pending) {
			status = pt_insn_event(decoding->libipt, &event, sizeof(event));
			if (status >= 0)
				take_event(decoding, &event);
			continue;
		}
		status = pt_insn_next(decoding->libipt, &insn, sizeof(insn));
		if (status < 0)
			continue;
		arrive(decoding, insn.ip, 0);
		add_to(decoding, decoding->flow,
		       (struct event){
			       .kind = EVENT_INSTRUCTION, .known = FIELD_IP, .ip = insn.ip });
		decoding->last = insn;
	}
	return status;
}

/* Decodes @bytes, a stretch of the buffer with nothing lost inside it, and empties them. */
static void decode_stretch(struct decoding *decoding, const struct aux *aux,
			   const struct space *space, GByteArray *bytes)
{
	struct pt_config config;
	int64_t backwards;
	int status;

	if (!bytes->len)
		return;
	pt_config_init(&config);
	config.begin = bytes->data;
	config.end = bytes->data + bytes->len;
	config.mtc_freq = (aux->config & PT_CONFIG_MTC_PERIOD) >> PT_CONFIG_MTC_PERIOD_SHIFT;
	config.nom_freq = (uint8_t)aux_info(aux, PT_INFO_NOMINAL_RATIO);
	config.cpuid_0x15_eax = (uint32_t)aux_info(aux, PT_INFO_TSC_CTC_DENOMINATOR);
	config.cpuid_0x15_ebx = (uint32_t)aux_info(aux, PT_INFO_TSC_CTC_NUMERATOR);
	if (sscanf(aux->cpuid ?: "", "GenuineIntel,%hu,%hhu,%hhu", &config.cpu.family,
		   &config.cpu.model, &config.cpu.stepping) == 3) {
		config.cpu.vendor = pcv_intel;
		pt_cpu_errata(&config.errata, &config.cpu);
	}
	backwards = pt_packets_screen(&config, space);
	if (backwards >= 0)
		events_add(decoding->flow,
			   &(struct event){ .kind = EVENT_ERROR,
					    .text = g_intern_string(FLOW_CLOCK_BACK),
					    .position = decoding->base + (uint64_t)backwards });

	decoding->libipt = pt_insn_alloc_decoder(&config);
	pt_image_set_callback(pt_insn_get_image(decoding->libipt), read_code, (void *)space);
	status = follow(decoding);
	if (status != -pte_eos)
		add_error(decoding, pt_errstr(pt_errcode(status)));
	g_clear_pointer(&decoding->libipt, pt_insn_free_decoder);
	decoding->base += bytes->len;
	g_byte_array_set_size(bytes, 0);
}

static void decode(const struct aux *aux, unsigned int buffer, const struct space *space,
		   GArray *flow, GArray *ratios)
{
	struct decoding decoding = { .flow = flow, .ratios = ratios };
	g_autoptr(GByteArray) bytes = g_byte_array_new();
	guint loss = 0;

	array_for_each(const struct aux_chunk, chunk, aux->chunks) {
		guint done = 0;

		if (!aux_chunk_is_of(chunk, buffer))
			continue;
		for (; loss < aux->losses->len; loss++) {
			const struct aux_loss *lost =
				&g_array_index(aux->losses, struct aux_loss, loss);
			uint64_t cut = lost->offset - chunk->offset;

			if (!aux_loss_is_of(lost, chunk))
				continue;

			if (cut < done || cut > chunk->bytes->len)
				break;
			g_byte_array_append(bytes, chunk->bytes->data + done, (guint)cut - done);
			done = (guint)cut;
			decode_stretch(&decoding, aux, space, bytes);
			add_error(&decoding, FLOW_LOST);
		}
		g_byte_array_append(bytes, chunk->bytes->data + done, chunk->bytes->len - done);
	}
	decode_stretch(&decoding, aux, space, bytes);
}

const struct trace_decoder libipt_decoder = { "libipt", decode };
