/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "decoders/file/perf_data.h"
#include "src/model/event.h"
#include "src/model/space.h"

/* The trace inside a perf.data, and the reference decoders that read it. */

/* One AUXTRACE record. */
struct aux_chunk {
	uint32_t idx, cpu; /* the CPU is UINT32_MAX in a per-thread recording */
	uint32_t tid;
	uint64_t offset;    /* in all that its buffer has held */
	uint64_t reference; /* for Intel PT, about the TSC at its end */
	struct cursor bytes;
};

/* One AUX record: the kernel has put that much trace into a buffer. */
struct aux_fill {
	uint32_t cpu, tid;
	uint64_t offset, size, flags;
	guint chunks_before; /* in the file */
};

/* From a trace's clock to perf's. */
struct aux_clock {
	uint64_t shift, mult, zero;
};

struct aux {
	struct perf_data *data;
	GArray *info; /* the 64-bit words of AUXTRACE_INFO, the trace's type first */
	GArray *chunks, *fills;
	struct aux_clock clock;
	uint64_t config;	  /* of the trace's event */
	char *cpuid;		  /* from the header; may be NULL */
	uint64_t flags;		  /* of all AUX records together */
	GArray *losses;		  /* the fills after which trace was lost */
	GHashTable *hardware_ids; /* by CPU, from AUX_OUTPUT_HW_ID records: their low byte */
};

struct aux *aux_read(const char *path, GError **error);
/* The same for @data, which it takes. A file with no trace gives an empty @info, and no error. */
struct aux *aux_new(struct perf_data *data, GError **error);
void aux_free(struct aux *aux);

/* 0 if there is no trace. */
enum auxtrace_type aux_type(const struct aux *aux);

uint64_t aux_nanoseconds(const struct aux *aux, uint64_t ticks);

/* Word @index of the info that follows the type, or 0 if there are not that many. */
uint64_t aux_info(const struct aux *aux, unsigned int index);

/* Whether the chunk belongs to CPU or thread number @buffer. */
bool aux_chunk_is_of(const struct aux_chunk *chunk, unsigned int buffer);

/* Whether the two are of the same buffer. */
bool aux_fill_is_of(const struct aux_fill *fill, const struct aux_chunk *chunk);

struct trace_decoder {
	const char *name;
	/*
	 * Appends the control flow of CPU or thread number @buffer to @flow, in the form of
	 * run_flow(), and each change of the core-to-bus ratio to @ratios. Each event's @position
	 * is about where it was read. Other programs' trace is passed over. Gaps and a clock that
	 * runs backwards give the error events of course.h, and if the decoder cannot go on, it
	 * adds one of its own.
	 */
	void (*decode)(const struct aux *aux, unsigned int buffer, const struct space *space,
		       GArray *flow, GArray *ratios);
};

extern const struct trace_decoder libipt_decoder, opencsd_decoder;

/* In a build without libipt, its decoder has no @decode. These tell the user so. */
#define LIBIPT_ABSENCE "perfvet was built without"
#define LIBIPT_REMEDY "install libipt-dev, which Debian has only for x86, and build perfvet again"

typedef struct aux Aux;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Aux, aux_free)
