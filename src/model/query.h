/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "src/model/itrace.h"
#include "src/model/quirk.h"
#include "src/model/slice.h"

/* What perf is asked to make of a trace, and how strictly its answer is taken. */
struct query {
	struct itrace itrace;
	struct slice slice;
	uint32_t pinned; /* fields that must be perf's own choice, not merely what the trace allows
			  */
	bool nesting;	 /* whether depths and labels are looked at, and code is not */
	uint64_t cpus;	 /* --cpu, as a mask; 0: all */
};

static inline bool query_needs_stacks(const struct query *query)
{
	return query->nesting || query->itrace.chain_size || query->itrace.branch_stack_size;
}
