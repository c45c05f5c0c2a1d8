// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/nesting.h"

static void close_call(GArray *open, uint64_t return_address)
{
	for (guint i = open->len; i--;) {
		if (g_array_index(open, struct open_call, i).return_address == return_address) {
			g_array_set_size(open, i);
			return;
		}
	}
}

static void set_label(struct event *branch)
{
	uint64_t address = 0;

	if (branch->flags & (FLAG_CALL | FLAG_TRACE_BEGIN)) {
		branch->label = branch->target;
		address = branch->addr;
	} else if (branch->flags & (FLAG_RETURN | FLAG_TRACE_END)) {
		branch->label = branch->symbol;
		address = branch->ip;
	}
	/* Code without a name is told by its address; a row with neither shows no depth. */
	if (branch->label || !address)
		branch->known |= FIELD_LABEL;
	if (address)
		branch->known |= FIELD_DEPTH;
}

void nesting_follow(struct nesting *nesting, struct event *branch, unsigned int size)
{
	uint64_t after = branch->ip + size;
	GArray *calls = nesting->calls ?: g_array_new(FALSE, FALSE, sizeof(struct open_call));
	bool returns = branch->flags & FLAG_RETURN, begins = branch->flags & FLAG_TRACE_BEGIN;

	nesting->calls = calls;
	/* A call to the next instruction only fetches its own address, and never returns. */
	if (branch->flags & FLAG_CALL && branch->addr && branch->addr != after)
		g_array_append_vals(
			calls, &(struct open_call){ after, branch->flags & FLAG_TRACE_END }, 1);
	if (returns || begins)
		close_call(calls, branch->addr);
	while (begins && calls->len &&
	       g_array_index(calls, struct open_call, calls->len - 1).untraced)
		g_array_set_size(calls, calls->len - 1);
	branch->depth = calls->len + returns;
	set_label(branch);
}

void nesting_clear(struct nesting *nesting)
{
	g_clear_pointer(&nesting->calls, g_array_unref);
}
