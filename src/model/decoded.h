/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "src/model/event.h"

/* One thing that a reference decoder has read in any trace. There are too many to make events of.
 */

/* What sets it apart, beyond what a sample would show. */
enum trait {
	/* Of a branch. */
	TRAIT_INDIRECT_JUMP = 1 << 0,
	TRAIT_EXCEPTION = 1 << 1,
	TRAIT_BEFORE_EXCEPTION = 1 << 2, /* the instruction at its target has not run */
	TRAIT_UNDATED = 1 << 3,		 /* before a timed segment's first timestamp */
	TRAIT_LAST_FRAME = 1 << 4,	 /* read at the very end of a segment */
	TRAIT_LAST = 1 << 5,		 /* only the end of the data says that tracing ends here */

	/* Of a branch or a ratio: it lies in a gap, or leads into or out of one. */
	TRAIT_IN_GAP = 1 << 6,

	/* Of a gap. */
	TRAIT_OVERFLOW = 1 << 7,
	TRAIT_LOST = 1 << 8,
	TRAIT_BAD_TRACE = 1 << 9, /* the trace is damaged, or is not that of this code */
	TRAIT_TO_NEXT_PSB = 1 << 10,
};

struct decoded {
	/* An instruction, a branch, a new ratio, a gap as EVENT_ERROR, or a PSB. */
	enum event_kind kind;
	uint16_t flags, traits;
	uint32_t pid, tid;
	uint64_t time;
	uint64_t ip; /* of a gap: the last instruction before it, or 0 */
	union {
		uint64_t addr;
		uint64_t ratio;
		uint64_t position; /* of a PSB, in all that its buffer has held */
		const char *text;  /* why there is a gap */
	};
};
