/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "decoders/trace/aux_queue.h"

/* Names the function and the file that an address of a recording lies in. */

/* Each name is printable and interned, or NULL if it is not known. */
struct location {
	const char *file, *symbol;
	uint64_t offset; /* in the symbol */
};

struct symbolizer *symbolizer_new(const struct trace_input *input);
void symbolizer_free(struct symbolizer *symbolizer);

/* @time is that of a trace item. */
struct location symbolizer_find(struct symbolizer *symbolizer, uint32_t pid, uint64_t time,
				uint64_t ip);

typedef struct symbolizer Symbolizer;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Symbolizer, symbolizer_free)
