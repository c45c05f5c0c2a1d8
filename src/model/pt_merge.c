// SPDX-License-Identifier: GPL-2.0-only
/* Takes the states of all queues of a simulated trace in the order in which perf does. */
#include "src/base/each.h"
#include "src/model/pt_walk.h"

struct input {
	struct pt_queue queue;
	GArray *states;
	guint next;
	/*
	 * When its thread exits: a tick, if the recording has times. Without times, queues come one
	 * by one in this order, or in their own if no thread exits.
	 */
	uint64_t exit;
};

static const struct pt_state *head(const struct input *input)
{
	/* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a layout always has a buffer */
	return input->next < input->states->len ?
		       &g_array_index(input->states, struct pt_state, input->next) :
		       NULL;
}

static uint64_t rank(const struct input *input, bool timed)
{
	return timed ? head(input)->estimate : input->exit;
}

/* Stays with @input unless another comes strictly before it. */
static struct input *next_input(struct input *inputs, unsigned int count, struct input *input,
				bool timed)
{
	for (struct input *other = inputs; other < inputs + count; other++)
		if (head(other) && (!head(input) || rank(other, timed) < rank(input, timed)))
			input = other;
	return head(input) ? input : NULL;
}

static struct trace_item item_of(const struct pt_trace *trace, unsigned int queue,
				 const struct pt_state *state)
{
	return (struct trace_item){
		.kind = state->type & STATE_BRANCH ? ITEM_BRANCH : ITEM_RANGE,
		.isa = state->ip < KERNEL_START && space_program(trace->run->space)->is_32bit ?
			       ISA_X86_32 :
			       ISA_X86_64,
		.level = state->ip < KERNEL_START ? LEVEL_USER : LEVEL_KERNEL,
		.size = (uint8_t)state->size,
		.flags = (uint16_t)state->flags,
		.queue = queue,
		.cpu = trace->run->layout.first_cpu + queue,
		.pid = state->tid_by_records == RUN_IDLE ? RUN_IDLE : RUN_PID,
		.tid = state->tid_by_records,
		.ip = state->ip,
		.addr = state->addr,
		.position = state->position,
	};
}

static void merge(const struct pt_trace *trace, struct sampler *sampler, struct input *inputs,
		  unsigned int count)
{
	uint64_t reached = 0; /* perf has read the other records up to this tick */
	bool first = true;

	for (struct input *input = inputs;
	     (input = next_input(inputs, count, input, sampler->timed)); input->next++) {
		const struct pt_state *state = head(input);
		struct trace_item item = item_of(trace, (unsigned int)(input - inputs), state);
		struct edit edit;

		edit_init(&edit, sampler, (struct item_span){ &item, &item + 1 });
		reached = MAX(reached, state->estimate);
		edit.pt = state;
		edit.first = first;
		/* perf rounds a record's time down to a tick. */
		edit.after_exit = trace->options.exits && sampler->timed &&
				  tsc_to_ns(reached + 1) >= tsc_to_ns(input->exit);
		first &= !!(state->type & (STATE_ERROR | STATE_SAMPLE));
		pt_sample_state(&edit, &input->queue);
	}
}

static void expect(const struct pt_trace *trace, struct sampler *sampler)
{
	const struct query *query = sampler->query;
	unsigned int count = layout_buffers(&trace->run->layout);
	g_autofree struct input *inputs = g_new0(struct input, count);
	uint64_t turn = 0;

	for (unsigned int i = 0; i < count; i++) {
		inputs[i] = (struct input){ .states = pt_walk(trace, i, query, sampler->quirks),
					    .exit = i };
		if (query->cpus && !(query->cpus >> i & 1))
			g_array_set_size(inputs[i].states, 0);
	}
	array_for_each(const struct step, step, trace->run->steps)
		if (trace->options.exits)
			inputs[step->buffer].exit = trace->run->layout.timed ? step->tsc : ++turn;
	merge(trace, sampler, inputs, count);
	for (unsigned int i = 0; i < count; i++)
		g_array_unref(inputs[i].states);
}

void pt_expect(const struct pt_trace *trace, struct sampler *sampler)
{
	struct pt_trace codeless = *trace;
	struct space space = *trace->run->space;
	struct run run = *trace->run;

	if (!sampler_has(sampler, DEFECT(pt_piped_after_exit))) {
		expect(trace, sampler);
		return;
	}
	space.unreported = (struct range){ 0, UINT64_MAX };
	sampler->space = run.space = &space;
	codeless.run = &run;
	expect(&codeless, sampler);
	sampler->space = trace->run->space;
	events_keep_fields(sampler->events, FIELDS_ALL & ~(FIELD_PID | FIELDS_DLFILTER_ONLY));
}
