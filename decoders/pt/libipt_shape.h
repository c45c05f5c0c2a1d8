/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <intel-pt.h>

#include "decoders/trace/aux_queue.h"

/* libipt's block decoder says where a block starts and ends. This adds what lies in it. */

struct shape_insn {
	uint64_t offset; /* from the block's start; on its way to an event, a block follows jumps */
	uint8_t size;
	uint8_t flags; /* as a taken branch */
};

struct shape {
	const uint8_t *code;
	uint64_t variant; /* tells it from the other blocks that start at those bytes */
	uint16_t count;
	bool has_inner_branch; /* such a jump, or a call to the next instruction */
	uint8_t last_size, last_flags;
	struct shape_insn *insns;
};

/* A hash table of them, which grows up to a limit and then starts anew. Start with zeros. */
struct shapes {
	struct shape *slots;
	size_t room, used;
};

void shapes_clear(struct shapes *shapes);

/* The shape of @block, which the queue has just run through. Valid until the next call. NULL if
 * the queue has no code there. */
const struct shape *shapes_find(struct shapes *shapes, struct aux_queue *queue,
				const struct pt_block *block);
