/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "decoders/trace/trace_file.h"
#include "src/model/itrace.h"

/* All the lanes of a file as one, in the order of time, with just what --itrace selects. */

/* The letters that it goes by. Gaps come whether or not e is given. */
#define LANE_MERGE_LETTERS "ibcrpesZ"

/* Can end the merge by failing. */
typedef bool decoded_visitor(const struct lane *lane, const struct decoded *item, void *context);

/* Under Z, each lane comes whole. */
void lanes_merge(const struct trace_file *file, const struct itrace *itrace, decoded_visitor *visit,
		 void *context);
