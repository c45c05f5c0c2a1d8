// SPDX-License-Identifier: GPL-2.0-only
/* Lanes of ETMv4 and ETE, read by OpenCSD. Branches are given as perf gives them. */
#include "decoders/etm/etm_segment.h"
#include "decoders/etm/etm_unit.h"
#include "decoders/trace/lane.h"
#include "src/base/each.h"
#include "src/base/error.h"

#define BYTES_AT_ONCE 256

/* In Thumb code, an instruction whose second byte is at least this has four bytes, not two. */
#define THUMB_WIDE 0xe8

struct etm_lane {
	struct lane lane;
	GArray *segments; /* of all lanes */
	uint32_t key;	  /* the trace id if @by_id, and else the buffer's number */
	bool by_id, raw;
	guint next_segment;
	struct cursor rest; /* of the present segment */
	bool overflowed;
	dcd_tree_handle_t tree;

	uint16_t traits;     /* of all that is read now */
	bool tracing;	     /* there has been an instruction since the last gap */
	const char *lack;    /* of the code that it is in, if that is missing */
	bool taken;	     /* @last waits for its target */
	struct decoded last; /* the last instruction, as a branch */
};

static void add_branch(struct etm_lane *etm, uint64_t addr, unsigned int flags, unsigned int traits)
{
	struct decoded branch = etm->last;

	branch.addr = addr;
	branch.flags |= (uint16_t)(FLAG_BRANCH | flags);
	branch.traits |= (uint16_t)(etm->traits | traits);
	lane_add(&etm->lane, branch);
	etm->taken = false;
}

static void add_gap(struct etm_lane *etm, const char *text, uint16_t traits)
{
	lane_add(&etm->lane, (struct decoded){ EVENT_ERROR, .traits = traits, .ip = etm->last.ip,
					       .text = text });
}

static void arrive(struct etm_lane *etm, uint64_t ip, unsigned int traits)
{
	if (!etm->tracing) {
		etm->last = (struct decoded){ EVENT_BRANCH };
		add_branch(etm, ip, FLAG_TRACE_BEGIN, etm->lack ? TRAIT_IN_GAP : traits);
	} else if (etm->taken) {
		add_branch(etm, ip, 0, traits);
	}
}

static void end_trace(struct etm_lane *etm, unsigned int traits)
{
	if (etm->tracing)
		add_branch(etm, 0, FLAG_TRACE_END, traits);
	etm->tracing = false;
	etm->lack = NULL;
}

static void add_instructions(struct etm_lane *etm, const ocsd_generic_trace_elem *range)
{
	uint64_t ip = range->st_addr;

	for (uint32_t i = 0; i < range->num_instr_range; i++) {
		uint8_t code[2] = { 0, THUMB_WIDE };

		lane_add(&etm->lane, (struct decoded){ EVENT_INSTRUCTION, .ip = ip });
		if (range->isa == ocsd_isa_thumb2)
			lane_read_code(&etm->lane, ip, code, sizeof(code));
		ip += code[1] >= THUMB_WIDE ? 4 : 2;
	}
}

static void take_range(struct etm_lane *etm, const ocsd_generic_trace_elem *range)
{
	bool jumps = range->last_i_type == OCSD_INSTR_BR_INDIRECT &&
		     range->last_i_subtype == OCSD_S_INSTR_NONE;

	arrive(etm, range->st_addr, 0);
	if (etm->lane.setting->instructions)
		add_instructions(etm, range);
	etm->last = (struct decoded){ EVENT_BRANCH, etm_range_flags(range),
				      jumps ? TRAIT_INDIRECT_JUMP : 0,
				      .ip = range->en_addr - range->last_instr_sz };
	etm->taken = etm->last.flags && range->last_instr_exec;
	etm->tracing = true;
	etm->lack = NULL;
}

/* An exception counts as a branch from the last instruction that has run. */
static void take_exception(struct etm_lane *etm, const ocsd_generic_trace_elem *exception)
{
	if (!etm->tracing)
		return;
	if (!(etm->last.traits & TRAIT_EXCEPTION))
		arrive(etm, exception->en_addr, TRAIT_BEFORE_EXCEPTION);
	etm->last.flags = etm_exception_flags(exception->exception_number);
	etm->last.traits = TRAIT_EXCEPTION;
	etm->taken = true;
}

/* OpenCSD goes on by itself, at the next address that has code. */
static void miss_code(struct etm_lane *etm, uint64_t ip)
{
	const char *lack = lane_has_code(&etm->lane, ip) ?
				   "no code: a mapping ends inside an instruction" :
				   etm->lane.lack;

	if (!etm->lack)
		arrive(etm, ip, TRAIT_IN_GAP);
	if (lack != etm->lack)
		add_gap(etm, lack, 0);
	etm->tracing = false;
	etm->lack = lack;
}

static void take_context(struct etm_lane *etm, const ocsd_pe_context *context)
{
	uint32_t tid = etm->lane.tid;

	if (etm->lane.setting->aux->attr.config & ETM_CONFIG_VMID && context->vmid_valid)
		tid = context->vmid;
	else if (etm->lane.setting->aux->attr.config & ETM_CONFIG_CONTEXTIDR &&
		 context->ctxt_id_valid)
		tid = context->context_id;
	if (tid != etm->lane.tid)
		lane_enter(&etm->lane, tid);
}

/* Timestamps on a clock of their own still put the lanes in order. */
static void take_timestamp(struct etm_lane *etm, uint64_t stamp)
{
	struct lane *lane = &etm->lane;

	lane->time = MAX(lane->time,
			 lane->setting->timed ? aux_nanoseconds(lane->setting->aux, stamp) : stamp);
	etm->traits &= (uint16_t)~TRAIT_UNDATED;
	if (lane->time >= lane->until)
		lane_enter(lane, lane->tid);
}

static ocsd_datapath_resp_t take_element(const void *context, ocsd_trc_index_t index,
					 uint8_t trace_id, const ocsd_generic_trace_elem *element)
{
	struct etm_lane *etm = (struct etm_lane *)context;

	switch (element->elem_type) {
	case OCSD_GEN_TRC_ELEM_INSTR_RANGE:
		take_range(etm, element);
		break;
	case OCSD_GEN_TRC_ELEM_EXCEPTION:
		take_exception(etm, element);
		break;
	case OCSD_GEN_TRC_ELEM_ADDR_NACC:
		miss_code(etm, element->st_addr);
		break;
	case OCSD_GEN_TRC_ELEM_PE_CONTEXT:
		take_context(etm, &element->context);
		break;
	case OCSD_GEN_TRC_ELEM_TIMESTAMP:
		take_timestamp(etm, element->timestamp);
		break;
	case OCSD_GEN_TRC_ELEM_TRACE_ON:
		end_trace(etm, 0);
		if (element->trace_on_reason == TRACE_ON_OVERFLOW || etm->overflowed)
			add_gap(etm, GAP_OVERFLOW, TRAIT_OVERFLOW);
		etm->overflowed = false;
		break;
	case OCSD_GEN_TRC_ELEM_NO_SYNC:
		end_trace(etm, 0);
		etm->overflowed |= element->unsync_eot_info == UNSYNC_OVERFLOW;
		if (element->unsync_eot_info == UNSYNC_BAD_PACKET)
			add_gap(etm, "a packet that OpenCSD cannot decode", TRAIT_BAD_TRACE);
		break;
	default:
		break;
	}
	return OCSD_RESP_CONT;
}

static uint32_t read_code(const void *lane, ocsd_vaddr_t address, ocsd_mem_space_acc_t space,
			  uint32_t size, uint8_t *buffer)
{
	return (uint32_t)lane_read_code((struct lane *)lane, address, buffer, size);
}

static bool is_ours(const struct etm_lane *etm, const struct etm_segment *segment)
{
	return etm->by_id ? etm_segment_has(segment, etm->key) :
			    aux_chunk_buffer(segment->chunk) == etm->key;
}

static bool open_segment(struct etm_lane *etm)
{
	while (etm->next_segment < etm->segments->len) {
		const struct etm_segment *segment =
			&g_array_index(etm->segments, struct etm_segment, etm->next_segment++);

		if (!is_ours(etm, segment))
			continue;
		if (segment->after_loss)
			add_gap(etm, GAP_LOST, TRAIT_LOST);
		etm->rest = segment->bytes;
		etm->rest.left -= etm->raw ? 0 : etm->rest.left % ETM_FRAME_BYTES;
		etm->traits = etm->lane.setting->aux->attr.config & ETM_CONFIG_TIMESTAMP ?
				      TRAIT_UNDATED :
				      0;
		etm->overflowed = false;
		lane_enter(&etm->lane, segment->chunk->tid);
		ocsd_dt_process_data(etm->tree, OCSD_OP_RESET, 0, 0, NULL, NULL);
		return true;
	}
	return false;
}

/* The last frame of a segment goes in by itself. */
static bool advance(struct lane *lane)
{
	struct etm_lane *etm = (struct etm_lane *)lane;
	size_t left = etm->rest.left;
	struct cursor part;
	uint32_t used;

	if (!left)
		return open_segment(etm);
	part = cursor_take(&etm->rest, left <= ETM_FRAME_BYTES ?
					       left :
					       MIN(left - ETM_FRAME_BYTES, BYTES_AT_ONCE));
	etm->traits |= etm->rest.left ? 0 : TRAIT_LAST_FRAME;
	if (OCSD_DATA_RESP_IS_FATAL(ocsd_dt_process_data(etm->tree, OCSD_OP_DATA,
							 (ocsd_trc_index_t)lane->bytes_done,
							 (uint32_t)part.left, part.at, &used))) {
		add_gap(etm, "OpenCSD gives up on the rest of an AUX record", TRAIT_BAD_TRACE);
		etm->rest.left = 0;
	}
	lane->bytes_done += left - etm->rest.left;
	if (!etm->rest.left)
		end_trace(etm, TRAIT_LAST);
	return true;
}

static void clear(struct lane *lane)
{
	struct etm_lane *etm = (struct etm_lane *)lane;

	ocsd_destroy_dcd_tree(etm->tree);
	g_array_unref(etm->segments);
}

/* Adds a copy of @model, with decoders for @count units. */
static bool add_lane(GPtrArray *lanes, const struct etm_lane *model, const struct etm_unit *units,
		     guint count)
{
	struct etm_lane *etm = g_memdup2(model, sizeof(*model));
	bool ready = true;

	g_array_ref(etm->segments);
	g_ptr_array_add(lanes, etm);
	etm->tree =
		ocsd_create_dcd_tree(etm->raw ? OCSD_TRC_SRC_SINGLE : OCSD_TRC_SRC_FRAME_FORMATTED,
				     OCSD_DFRMTR_FRAME_MEM_ALIGN | OCSD_DFRMTR_RESET_ON_4X_FSYNC);
	for (guint i = 0; i < count; i++)
		ready &= etm_unit_add(etm->tree, &units[i]) || i;
	return ready &&
	       ocsd_dt_add_callback_mem_acc(etm->tree, 0, UINT64_MAX, OCSD_MEM_SPACE_ANY, read_code,
					    etm) == OCSD_OK &&
	       ocsd_dt_set_gen_elem_outfn(etm->tree, take_element, etm) == OCSD_OK;
}

/* A CPU's trace may lie in any buffer of its sink. Only with a sink each can two have one id. */
static bool add_cpu_lanes(GPtrArray *lanes, struct etm_lane model, const GArray *units)
{
	bool ready = true;

	array_for_each(const struct etm_unit, unit, units) {
		model.lane.cpu = unit->cpu;
		model.by_id = !model.raw;
		array_for_each(const struct etm_unit, other, units)
			model.by_id &= other == unit ||
				       other->config.reg_traceidr != unit->config.reg_traceidr;
		model.key = model.by_id ? unit->config.reg_traceidr : unit->cpu;
		ready &= add_lane(lanes, &model, unit, 1);
	}
	return ready;
}

/* A thread's buffer holds whichever units it ran on. */
static bool add_thread_lanes(GPtrArray *lanes, struct etm_lane model, const GArray *units)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	bool ready = true;

	array_for_each(const struct aux_chunk, chunk, model.lane.setting->aux->chunks) {
		model.lane.owner = chunk->tid;
		model.key = chunk->idx;
		if (g_hash_table_add(seen, GUINT_TO_POINTER(chunk->idx)))
			ready &= add_lane(lanes, &model, (const void *)units->data,
					  model.raw ? 1 : units->len);
	}
	return ready;
}

bool etm_lanes_open(struct lane_setting *setting, GPtrArray *lanes, GError **error)
{
	const struct aux *aux = setting->aux;
	g_autoptr(GArray) units = etm_units(aux), segments = etm_segments(aux);
	struct etm_lane model = { { setting, NO_CPU, .advance = advance, .clear = clear },
				  segments,
				  .raw = aux_is_raw(aux) };
	bool ready;

	if (!units->len)
		return set_error(error,
				 "names no ETMv4 or ETE unit, and older ones are not decoded");
	setting->timed = aux->attr.config & ETM_CONFIG_TIMESTAMP && aux->clock.mult;
	array_for_each(const struct etm_unit, unit, units)
		setting->timed &= unit->on_perf_clock;
	if (!aux->chunks->len)
		return true;
	ready = aux_is_per_thread(aux) ? add_thread_lanes(lanes, model, units) :
					 add_cpu_lanes(lanes, model, units);
	return ready || set_error(error, "OpenCSD refuses the trace units' registers");
}
