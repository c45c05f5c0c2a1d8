// SPDX-License-Identifier: GPL-2.0-only
/* AUX queues of Intel PT, read by libipt's block decoder. */
#include "decoders/pt/libipt_psb.h"
#include "decoders/pt/libipt_screen.h"
#include "decoders/pt/libipt_setup.h"
#include "decoders/pt/libipt_shape.h"
#include "decoders/pt/pt_segment.h"
#include "src/base/each.h"
#include "src/base/error.h"
#include "src/model/run.h"

#define STEPS_AT_ONCE 256

/* From an instruction to its branch. */
#define LOOKAHEAD 64

/* Direct branches need no packets, so libipt would follow a loop of them for ever. */
#define MAX_IDLE_STEPS (1 << 20)

/* Code that is no longer in use keeps its block cache, up to this much for all queues together. */
#define CACHE_BYTES (160 << 20)

/* What the queues of a file share. It is counted. */
struct caches {
	struct pt_image_section_cache *sections;
	GHashTable *shapes; /* by the thread that uses them */
	GMutex lock;
};

struct libipt_queue {
	struct aux_queue queue;
	GArray *segments;
	guint next_segment;
	const struct pt_segment *segment;
	GBytes *bytes;
	uint64_t base; /* of the segment, in the buffer */

	/* A part of a queue has one segment, and in that goes from @next_psb to the PSB at @end. */
	bool is_part;
	uint64_t end;

	struct caches *caches;
	struct shapes *shapes; /* of the present thread */
	struct pt_block_decoder *decoder;
	int status;
	uint64_t sync;		  /* where it last started */
	unsigned int cbr_packets; /* that it has told of since */
	bool mode_due;		  /* it has yet to tell of the MODE.Exec there */
	struct psb next_psb;	  /* the first that its events have not reached */

	uint64_t last_psb;  /* the offset of the one before it */
	bool lacks_address; /* since it met missing code, each PSB has been of ITEM_NO_FULL_ADDRESS
			     */

	unsigned int idle_steps; /* since it last read a packet, which ended at @reached */
	uint64_t reached;

	uint64_t tsc, ratio;
	uint64_t last_ip; /* of the last instruction, while its target is unknown; or 0 */
	uint8_t last_size, last_flags;
	uint32_t untold; /* instructions since the last that had an item */
	bool aborting;
};

/* libipt asks only for code that it lacks, and is much faster once it has the file. */
static int read_code(uint8_t *buffer, size_t size, const struct pt_asid *asid, uint64_t ip,
		     void *context)
{
	struct libipt_queue *pt = context;
	const struct code *code = &pt->queue.code;

	size = aux_queue_read_code(&pt->queue, ip, buffer, size);
	if (size && code->path)
		pt_image_add_cached(pt_blk_get_image(pt->decoder), pt->caches->sections,
				    pt_iscache_add_file(pt->caches->sections, code->path,
							code->offset, code->size, code->start),
				    NULL);
	return (int)size ?: -pte_nomap;
}

static void change_context(struct libipt_queue *pt)
{
	struct aux_queue *queue = &pt->queue;
	uint64_t until = END_OF_TIME;

	aux_queue_enter(queue,
			queue->cpu == NO_CPU || queue->input->space ?
				queue->owner :
				sideband_running(queue->input->sideband, queue->cpu,
						 queue->input->timed ? queue->time : END_OF_TIME,
						 &until));
	queue->until = MIN(queue->until, until);
	pt_image_remove_by_asid(pt_blk_get_image(pt->decoder), NULL);
}

static uint64_t nanoseconds(const struct libipt_queue *pt, uint64_t tsc)
{
	return pt->queue.input->timed ?
		       aux_nanoseconds(pt->queue.input->aux,
				       libipt_expand_tsc(tsc, pt->segment->reference)) :
		       0;
}

static void set_clock(struct libipt_queue *pt, uint64_t tsc)
{
	if (tsc == pt->tsc)
		return;
	pt->tsc = tsc;
	pt->queue.time = MAX(pt->queue.time, nanoseconds(pt, tsc));
	if (pt->queue.time >= pt->queue.until)
		change_context(pt);
}

/* @size is that of the instruction at @ip, if it is that which branches. */
static inline void add_branch(struct libipt_queue *pt, uint64_t ip, uint8_t size, uint64_t addr,
			      unsigned int flags)
{
	pt->queue.level = (ip ?: addr) < KERNEL_START ? LEVEL_USER : LEVEL_KERNEL;
	aux_queue_add(&pt->queue, (struct trace_item){ ITEM_BRANCH, .size = size,
						       .flags = (uint16_t)(FLAG_BRANCH | flags),
						       .ip = ip, .addr = addr });
}

static void add_gap(struct libipt_queue *pt, enum gap_cause cause, const char *text)
{
	bool goes_on = cause == GAP_OVERFLOW || cause == GAP_BETWEEN_SNAPSHOTS;

	aux_queue_add_gap(&pt->queue, cause,
			  (struct trace_item){ .marks = goes_on ? 0 : ITEM_TO_NEXT_PSB,
					       .ip = pt->last_ip,
					       .text = text });
	pt->last_ip = 0;
	pt->lacks_address = cause == GAP_NO_CODE || cause == GAP_BAD_TRACE;
}

static void add_ratio(struct libipt_queue *pt, uint64_t ratio, uint16_t marks)
{
	if (ratio != pt->ratio)
		aux_queue_add(&pt->queue,
			      (struct trace_item){ ITEM_RATIO, .marks = marks, .ratio = ratio });
	pt->ratio = ratio;
}

static inline void arrive(struct libipt_queue *pt, uint64_t ip)
{
	bool fell_through = pt->last_flags & FLAG_CONDITIONAL && ip == pt->last_ip + pt->last_size;

	if (pt->last_ip && pt->last_flags && !fell_through)
		add_branch(pt, pt->last_ip, pt->last_size, ip, pt->last_flags);
	pt->last_ip = 0;
}

static void take_instructions(struct libipt_queue *pt, const struct shape *shape, uint64_t start)
{
	for (unsigned int i = 0; i < shape->count; i++) {
		const struct shape_insn *insn = &shape->insns[i];
		uint64_t ip = start + insn->offset;

		if (pt->queue.input->instructions &&
		    ++pt->untold == pt->queue.input->instructions) {
			aux_queue_add(&pt->queue,
				      (struct trace_item){
					      ITEM_RANGE, .size = insn->size, .flags = insn->flags,
					      .count = pt->untold, .ip = ip, .start = ip });
			pt->untold = 0;
		}
		if (insn->flags && i + 1 < shape->count)
			add_branch(pt, ip, insn->size, start + insn[1].offset, insn->flags);
	}
}

static void take_block(struct libipt_queue *pt, const struct pt_block *block)
{
	const struct shape *shape = shapes_find(pt->shapes, &pt->queue, block);
	uint32_t period = pt->queue.input->instructions;

	if (!shape)
		return;
	pt->queue.isa = block->mode == ptem_64bit ? ISA_X86_64 : ISA_X86_32;
	pt->queue.level = block->ip < KERNEL_START ? LEVEL_USER : LEVEL_KERNEL;
	if (shape->has_inner_branch || (period && shape->count >= period - pt->untold))
		take_instructions(pt, shape, block->ip);
	else
		pt->untold += shape->count;
	pt->last_ip = block->end_ip;
	pt->last_size = shape->last_size;
	pt->last_flags = shape->last_flags;
}

static void divert(struct libipt_queue *pt, uint64_t from, uint64_t to, unsigned int flags)
{
	arrive(pt, from);
	add_branch(pt, from, 0, to,
		   flags | (pt->aborting ? FLAG_ABORT :
					   FLAG_ASYNC | (to ? FLAG_CALL | FLAG_INTERRUPT : 0)));
	pt->aborting = false;
}

static uint16_t marks_of_psb(struct libipt_queue *pt)
{
	const struct pt_config *config = pt_blk_get_config(pt->decoder);
	const struct psb *psb = &pt->next_psb;

	pt->lacks_address = pt->lacks_address && !libipt_psb_leads_to_address(config, psb->offset);
	if (!pt->queue.input->compared || psb->offset == pt->sync ||
	    !libipt_psb_fup_is_ambiguous(config, pt->last_psb, psb))
		return pt->lacks_address ? ITEM_NO_FULL_ADDRESS : 0;
	/* A perf that misreads it meets missing code. */
	pt->lacks_address = true;
	return ITEM_AMBIGUOUS_FUP;
}

static void pass_psb(struct libipt_queue *pt)
{
	struct psb psb = pt->next_psb;
	uint16_t marks = marks_of_psb(pt);

	if (pt->is_part && psb.offset == pt->end) {
		pt->status = -pte_eos;
		return;
	}
	pt->queue.bytes_done = pt->base + psb.offset;
	pt->last_psb = psb.offset;
	pt->next_psb = libipt_find_psb(pt_blk_get_config(pt->decoder), psb.offset + 1);
	aux_queue_add(
		&pt->queue,
		(struct trace_item){
			ITEM_PSB, .marks = marks, .addr = psb.tsc ? nanoseconds(pt, psb.tsc) : 0,
			.next_time = pt->next_psb.tsc ? nanoseconds(pt, pt->next_psb.tsc) : 0 });
}

/* A PSB+ lacks a MODE.Exec only while tracing is off, and libipt may then give no event for it. */
static void pass_psbs_without_mode(struct libipt_queue *pt, uint64_t offset)
{
	while (pt->next_psb.offset < offset && !pt->next_psb.has_mode)
		pass_psb(pt);
}

/* Each version of libipt tells of any other PSB+ by the mode that it repeats. */
static void take_repeated_mode(struct libipt_queue *pt, const struct pt_event *event,
			       uint64_t offset)
{
	if (pt->mode_due) {
		pt->mode_due = false;
		/* A PSB in missing code ends no gap, even if no instruction runs there. */
		if (!event->ip_suppressed &&
		    !aux_queue_has_code(&pt->queue, event->variant.exec_mode.ip))
			pt->status = -pte_nomap;
		return;
	}
	if (!event->ip_suppressed)
		arrive(pt, event->variant.exec_mode.ip);
	pass_psbs_without_mode(pt, offset);
	if (pt->next_psb.offset < offset)
		pass_psb(pt);
}

/* libipt had read up to @offset for it. From 2.1 on, a PSB+ also repeats whether tracing is on. */
static void take_event(struct libipt_queue *pt, const struct pt_event *event, uint64_t offset)
{
	bool has_ip = !event->ip_suppressed;

	pt->queue.bytes_done = pt->base + offset;
	if (event->has_tsc)
		set_clock(pt, event->tsc);
	if (event->type == ptev_enabled && !event->status_update) {
		pass_psbs_without_mode(pt, offset);
		add_branch(pt, 0, 0, event->variant.enabled.ip, FLAG_TRACE_BEGIN);
	} else if (event->type == ptev_disabled && !event->status_update && pt->last_ip) {
		add_branch(pt, pt->last_ip, pt->last_size, has_ip ? event->variant.disabled.ip : 0,
			   pt->last_flags | FLAG_TRACE_END);
		pt->last_ip = 0;
	} else if (event->type == ptev_async_disabled) {
		divert(pt, event->variant.async_disabled.at,
		       has_ip ? event->variant.async_disabled.ip : 0, FLAG_TRACE_END);
	} else if (event->type == ptev_async_branch) {
		divert(pt, event->variant.async_branch.from, event->variant.async_branch.to, 0);
	} else if (event->type == ptev_tsx && !event->status_update) {
		pt->aborting = event->variant.tsx.aborted;
	} else if (event->type == ptev_overflow) {
		add_gap(pt, GAP_OVERFLOW, NULL);
		if (has_ip)
			add_branch(pt, 0, 0, event->variant.overflow.ip, FLAG_TRACE_BEGIN);
	} else if (event->type == ptev_exec_mode && event->status_update) {
		take_repeated_mode(pt, event, offset);
	} else if (event->type == ptev_cbr) {
		pt->cbr_packets++;
		add_ratio(pt, event->variant.cbr.ratio, 0);
	}
}

/* Once the packets have run out, libipt would walk on through code that may never have run. */
static void step(struct libipt_queue *pt)
{
	bool spent = pt->status & pts_eos;
	struct pt_event event;
	struct pt_block block;
	uint64_t tsc, offset = 0;
	uint32_t lost;

	if (pt->status & pts_event_pending) {
		pt_blk_get_offset(pt->decoder, &offset);
		pt->status = pt_blk_event(pt->decoder, &event, sizeof(event));
		if (pt->status >= 0)
			take_event(pt, &event, offset);
		return;
	}
	pt->status = pt_blk_next(pt->decoder, &block, sizeof(block));
	if (block.ninsn || pt->status == -pte_nomap)
		arrive(pt, block.ip);
	if (spent)
		pt->status = -pte_eos;
	else if (block.ninsn)
		take_block(pt, &block);
	/* libipt 2.1 wants room for both counts, and before its first event has no valid time. */
	if (block.ninsn && !pt_blk_time(pt->decoder, &tsc, &lost, &lost) && tsc)
		set_clock(pt, tsc);
}

/* Ratios need no code, so those in a gap are taken from the packets, up to offset @end. */
static void rescue_ratios(struct libipt_queue *pt, uint64_t end)
{
	struct pt_packet_decoder *decoder = pt_pkt_alloc_decoder(pt_blk_get_config(pt->decoder));
	int size = pt_pkt_sync_set(decoder, pt->sync);
	struct pt_packet packet;

	for (uint64_t at = pt->sync; size >= 0 && at < end; at += (uint64_t)size) {
		size = pt_pkt_next(decoder, &packet, sizeof(packet));
		if (size > 0 && packet.type == ppt_tsc)
			set_clock(pt, packet.payload.tsc.tsc);
		if (size <= 0 || packet.type != ppt_cbr)
			continue;
		if (pt->cbr_packets)
			pt->cbr_packets--;
		else
			add_ratio(pt, packet.payload.cbr.ratio, ITEM_IN_GAP);
	}
	pt_pkt_free_decoder(decoder);
}

/* Goes on at the next PSB. */
static void synchronize(struct libipt_queue *pt)
{
	struct psb psb = pt->next_psb;

	pt->status = -pte_eos;
	if (psb.offset == g_bytes_get_size(pt->bytes))
		return;
	pt->status = pt_blk_sync_set(pt->decoder, psb.offset);
	pt->sync = psb.offset;
	pt->cbr_packets = 0;
	pt->mode_due = psb.has_mode;
	/* The clock must be right before the first instruction is sought in a process. */
	if (psb.tsc)
		set_clock(pt, psb.tsc);
	pass_psb(pt);
}

/* The screen writes into the trace, and so gets a copy. */
static void screen(struct libipt_queue *pt)
{
	gsize size;
	uint8_t *copy = g_bytes_unref_to_data(pt->bytes, &size);
	struct pt_config config = libipt_config(pt->queue.input->aux, copy, size);
	int64_t backwards = libipt_screen(&config, pt->queue.input->space);

	pt->bytes = g_bytes_new_take(copy, size);
	if (backwards >= 0)
		aux_queue_add(&pt->queue,
			      (struct trace_item){ ITEM_TIMESTAMP, .marks = ITEM_CLOCK_BACK,
						   .position = pt->base + (uint64_t)backwards });
}

static struct pt_config config_of(const struct libipt_queue *pt)
{
	return libipt_config(pt->queue.input->aux, g_bytes_get_data(pt->bytes, NULL),
			     g_bytes_get_size(pt->bytes));
}

static bool open_segment(struct libipt_queue *pt)
{
	struct pt_config config;

	if (pt->is_part || pt->next_segment == pt->segments->len || pt->queue.error)
		return false;
	pt->segment = &g_array_index(pt->segments, struct pt_segment, pt->next_segment++);
	pt->bytes = pt_segment_join(pt->segment, &pt->queue.error);
	if (!pt->bytes)
		return false;
	if (pt->queue.input->space)
		screen(pt);
	config = config_of(pt);
	pt->next_psb = libipt_find_psb(&config, 0);
	return true;
}

static bool start_decoder(struct libipt_queue *pt)
{
	struct pt_config config = config_of(pt);

	config.flags.variant.block.end_on_call = config.flags.variant.block.end_on_jump = 1;
	pt->decoder = pt_blk_alloc_decoder(&config);
	if (!pt->decoder)
		return set_error(&pt->queue.error, "libipt refuses a buffer");
	pt_image_set_callback(pt_blk_get_image(pt->decoder), read_code, pt);
	change_context(pt);
	synchronize(pt);
	return true;
}

static void leave_segment(struct libipt_queue *pt)
{
	pt->base += g_bytes_get_size(pt->bytes);
	g_clear_pointer(&pt->decoder, pt_blk_free_decoder);
	g_clear_pointer(&pt->bytes, g_bytes_unref);
}

static void close_segment(struct libipt_queue *pt)
{
	if (pt->is_part && pt->end < g_bytes_get_size(pt->bytes)) {
		leave_segment(pt);
		return;
	}
	if (pt->segment->cut_short)
		add_gap(pt, GAP_LOST, NULL);
	else if (pt->next_segment < pt->segments->len)
		add_gap(pt, GAP_BETWEEN_SNAPSHOTS, "the snapshots do not meet");
	leave_segment(pt);
	pt->queue.bytes_done = pt->base;
}

/* A part starts at a PSB that tells all that a decoder needs: the place, the mode and the time. */
static struct psb next_cut(const struct libipt_queue *pt, uint64_t from)
{
	struct pt_config config = config_of(pt);
	struct psb psb = libipt_find_psb(&config, from);

	while (psb.offset < g_bytes_get_size(pt->bytes) &&
	       (psb.fup.ipc == pt_ipc_suppressed || !psb.has_mode ||
		(pt->queue.input->timed && !psb.tsc)))
		psb = libipt_find_psb(&config, psb.offset + 1);
	return psb;
}

static struct aux_queue *cut(struct aux_queue *queue, size_t bytes)
{
	struct libipt_queue *pt = (struct libipt_queue *)queue, *part;

	if (!pt->bytes && !open_segment(pt))
		return NULL;
	part = g_memdup2(pt, sizeof(*pt));
	g_array_ref(part->segments);
	g_bytes_ref(part->bytes);
	g_rc_box_acquire(part->caches);
	pt->next_psb = next_cut(pt, pt->next_psb.offset + bytes);
	part->is_part = true;
	part->end = pt->next_psb.offset;
	if (part->end == g_bytes_get_size(pt->bytes))
		leave_segment(pt);
	return &part->queue;
}

static struct shapes *shapes_of_thread(struct caches *caches)
{
	g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&caches->lock);
	struct shapes *shapes = g_hash_table_lookup(caches->shapes, g_thread_self());

	if (!shapes)
		g_hash_table_insert(caches->shapes, g_thread_self(),
				    shapes = g_new0(struct shapes, 1));
	return shapes;
}

/* Only kcore, with each later change and its time, is surely the kernel's code as it ran. */
static bool may_be_other_code(const struct libipt_queue *pt)
{
	const struct trace_input *input = pt->queue.input;
	bool has_pokes = false;

	if (pt->queue.level != LEVEL_KERNEL || !input->kernel || !input->kernel->path)
		return false;
	ptr_array_for_each(const struct perf_event_attr, attr, input->aux->data->attrs)
		has_pokes |= attr->text_poke;
	return !(input->kernel->is_kcore && has_pokes && input->timed);
}

static void lose_track(struct libipt_queue *pt)
{
	if (pt->status == -pte_nomap)
		add_gap(pt, GAP_NO_CODE, pt->queue.no_code_reason);
	else if (may_be_other_code(pt))
		add_gap(pt, GAP_NO_CODE,
			"no code: the kernel has changed its own, and the file does not say how");
	else
		add_gap(pt, GAP_BAD_TRACE, pt_errstr(pt_errcode(pt->status)));
	rescue_ratios(pt, pt->next_psb.offset);
	synchronize(pt);
}

static bool advance(struct aux_queue *queue)
{
	struct libipt_queue *pt = (struct libipt_queue *)queue;
	uint64_t offset = 0;

	if (!pt->decoder)
		return (pt->bytes || open_segment(pt)) && start_decoder(pt);
	pt->shapes = shapes_of_thread(pt->caches);
	for (unsigned int i = 0; i < STEPS_AT_ONCE && pt->status >= 0; i++)
		step(pt);
	pt_blk_get_offset(pt->decoder, &offset);
	pt->idle_steps = pt->reached == pt->base + offset ? pt->idle_steps + STEPS_AT_ONCE : 0;
	queue->bytes_done = pt->reached = pt->base + offset;
	if (pt->status >= 0 && pt->idle_steps > MAX_IDLE_STEPS)
		pt->status = -pte_bad_query;
	if (pt->status == -pte_eos)
		close_segment(pt);
	else if (pt->status < 0)
		lose_track(pt);
	return true;
}

static void free_shapes(void *shapes)
{
	shapes_clear(shapes);
	g_free(shapes);
}

static void clear_caches(void *data)
{
	struct caches *caches = data;

	pt_iscache_free(caches->sections);
	g_hash_table_unref(caches->shapes);
	g_mutex_clear(&caches->lock);
}

static void clear(struct aux_queue *queue)
{
	struct libipt_queue *pt = (struct libipt_queue *)queue;

	pt_blk_free_decoder(pt->decoder);
	g_rc_box_release_full(pt->caches, clear_caches);
	g_bytes_unref(pt->bytes);
	g_array_unref(pt->segments);
}

static struct trace_info describe(const struct aux *aux)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	struct trace_info info = aux_trace_info(aux);

	array_for_each(const struct aux_chunk, chunk, aux->chunks)
		if (g_hash_table_add(seen, GUINT_TO_POINTER(chunk->idx)))
			info.has_long_psb |= psb_run_is_long(chunk->bytes.at, chunk->bytes.left);
	info.no_tnt = aux->attr.config & PT_CONFIG_NO_TNT;
	info.event_trace = aux_has_event_trace(aux);
	info.kernel = !aux->attr.exclude_kernel;
	info.overwritten |= !!aux_info(aux, PT_INFO_SNAPSHOT);
	info.timestamps = aux->attr.config & aux_info(aux, PT_INFO_TSC_MASK) &&
			  aux_info(aux, PT_INFO_HAS_TIME_ZERO);
	ptr_array_for_each(const struct perf_event_attr, attr, aux->data->attrs)
		info.timestamps &= !!(attr->sample_type & PERF_SAMPLE_TIME);
	return info;
}

static bool open_queues(struct trace_input *input, GPtrArray *queues, GError **error)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	const struct aux *aux = input->aux;
	struct caches *caches;

	if (aux->attr.config & (PT_CONFIG_EVENTS | PT_CONFIG_NO_TNT))
		return set_error(
			error,
			"libipt cannot read Intel PT with Event Trace, or without TNT packets");
	input->timed = describe(aux).timestamps;
	input->no_foresight = input->compared && !(aux->attr.config & PT_CONFIG_MTC);
	caches = g_rc_box_new0(struct caches);
	caches->sections = pt_iscache_alloc(NULL);
	caches->shapes = g_hash_table_new_full(NULL, NULL, NULL, free_shapes);
	g_mutex_init(&caches->lock);
	pt_iscache_set_limit(caches->sections, CACHE_BYTES);
	array_for_each(const struct aux_chunk, chunk, aux->chunks) {
		struct libipt_queue *pt;

		if (!g_hash_table_add(seen, GUINT_TO_POINTER(chunk->idx)))
			continue;
		pt = g_new0(struct libipt_queue, 1);
		pt->queue = (struct aux_queue){ input,
						queues->len,
						chunk->cpu,
						chunk->tid,
						aux_chunk_buffer(chunk),
						.advance = advance,
						.clear = clear,
						.lookahead = LOOKAHEAD };
		/* Instructions are counted from the start, and marks rest on what has come before.
		 */
		if (!input->instructions && !input->compared && !input->space)
			pt->queue.cut = cut;
		pt->segments = pt_segments(aux, aux_chunk_buffer(chunk));
		pt->caches = g_rc_box_acquire(caches);
		g_ptr_array_add(queues, pt);
	}
	g_rc_box_release_full(caches, clear_caches);
	return true;
}

const struct trace_reader libipt_reader = { "libipt", describe, open_queues, libipt_list_packets };
const bool has_libipt = true;
