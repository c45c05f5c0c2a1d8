/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "decoders/trace/aux.h"

/* Cuts an Intel PT buffer where trace is missing, and joins what belongs together. */

struct pt_segment {
	GArray *pieces;	    /* cursors, with nothing lost between them */
	uint64_t reference; /* about the TSC */
	bool cut_short;	    /* the kernel has dropped the trace after it */
};

/* The segments of CPU or thread number @buffer. Where snapshots overlap, the trace is there once.
 */
GArray *pt_segments(const struct aux *aux, unsigned int buffer);

/* All its bytes in one piece. Many are joined in a temporary file, so that they take no memory. */
GBytes *pt_segment_join(const struct pt_segment *segment, GError **error);
