/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "src/model/query.h"
#include "src/model/run.h"

/* An ETMv4 or ETE trace as its encoder remembers it, and the samples that perf owes for it. */

enum etm_sink {
	ETM_SINK_PRIVATE, /* frames, in a buffer of each CPU's or thread's own */
	ETM_SINK_SHARED,  /* frames, in one buffer where all CPUs' bytes are mixed */
	ETM_SINK_RAW,	  /* no frames, as TRBE writes it */
};

/* Which part of a context packet holds the thread's id. */
enum etm_context {
	ETM_CONTEXT_NONE,
	ETM_CONTEXT_CONTEXTIDR,
	ETM_CONTEXT_VMID,
};

/* perf never tells its decoder that the trace is over, so what comes last matters. */
enum etm_ending {
	ETM_ENDING_OVERFLOW, /* an overflow packet, and then ignore packets */
	ETM_ENDING_IGNORE,
	ETM_ENDING_ABRUPT,
};

enum etm_file {
	ETM_FILE_USUAL,
	ETM_FILE_NO_INDEX,
	ETM_FILE_NO_AUX,
	ETM_FILE_PIPE,
	ETM_FILE_SNAPSHOT, /* an AUX record tells where its trace ends, not where it starts */
};

struct etm_options {
	bool ete;
	enum etm_sink sink;
	enum etm_context context;
	enum etm_ending ending;
	enum etm_file file;
	unsigned int version;	 /* of AUXTRACE_INFO; 2 has the trace ids in records of their own */
	unsigned int sync_every; /* instructions, and then the next branch */
	unsigned int timestamp_every; /* the same; 0: only where tracing starts, syncs and stops */
	bool late_timestamps;	      /* none where tracing starts */
	bool own_clock;		      /* the file does not say that timestamps are the kernel's */
	bool return_stack;
	bool verbose;	     /* with events, cycle counts and padding among the other packets */
	bool old_id_records; /* as before Linux 6.12, which name no sink */
	bool exits;	     /* there are EXIT records */
};

enum etm_note_type {
	ETM_TRACE_ON, /* at @value */
	ETM_CONTEXT,
	ETM_TIMESTAMP, /* @value, in TSC ticks */
	ETM_RANGE,     /* @count instructions from @value on, of which only @last can be a branch */
	ETM_SYSCALL,
	ETM_INTERRUPT,
	ETM_FAULT,
	ETM_OVERFLOW,
	ETM_PADDING, /* the rest of the AUX record */
};

/* One element of the trace, as a decoder would report it. */
struct etm_note {
	enum etm_note_type type;
	unsigned int buffer, cpu, tid;
	uint64_t value;
	unsigned int count;
	struct insn last; /* the latest instruction */
};

struct etm_trace {
	const struct run *run;
	struct etm_options options;
	GArray *notes;			/* in order for each buffer and for each thread */
	unsigned int last_frame_pauses; /* of a timed decoder, in the file's last frame */
};

/* A trace of @run with no notes, for the encoder to fill. */
struct etm_trace *etm_trace_new(const struct run *run, const struct etm_options *options);
void etm_trace_free(struct etm_trace *trace);

/* The samples for @query, in order for each buffer. */
void etm_expect(const struct etm_trace *trace, const struct query *query, struct quirks *quirks,
		GArray *events);
