/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "decoders/trace/aux_queue.h"

/* Any perf.data with Intel PT or CoreSight trace in it, ready to be decoded. */

#define TRACE_MAX_QUEUES 4096

/* Where the code is, beside the recording itself. Either may be NULL. */
struct code_paths {
	const char *symfs, *vmlinux;
};

struct trace_file {
	struct aux *aux;
	struct sideband *sideband;
	struct trace_input input;
	GPtrArray *queues;
	uint64_t bytes; /* of trace */
};

/* A file that is cut short opens, with what it holds; so does one with no trace. */
struct trace_file *trace_file_open(const char *path, struct code_paths paths, GError **error);
void trace_file_free(struct trace_file *file);

/* Sets @queues up anew, at the start of the trace. @instructions is as in struct trace_input.
 * Fails on trace that cannot be decoded here. */
bool trace_file_rewind(struct trace_file *file, const struct trace_reader *reader,
		       uint32_t instructions, GError **error);

/* Has the queues, which must be at their start, decoded by other threads, if that pays. */
void trace_file_read_ahead(struct trace_file *file);

/* How far the queues have come, from 0 to 100. */
unsigned int trace_file_percent(const struct trace_file *file);

/* Fails if a queue has had to end too soon. */
bool trace_file_finish(const struct trace_file *file, GError **error);

typedef struct trace_file TraceFile;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TraceFile, trace_file_free)
