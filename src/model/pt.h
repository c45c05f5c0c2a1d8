/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "src/model/query.h"
#include "src/model/run.h"
#include "src/model/sampler.h"

/* An Intel PT trace as its encoder remembers it, and the samples that perf owes for it. */

/* TSC ticks in two ticks of the crystal clock: by default no whole ratio, on purpose. */
enum {
	PT_TSC_CTC_NUMERATOR = 167,
	PT_TSC_CTC_WHOLE_NUMERATOR = 200,
	PT_TSC_CTC_DENOMINATOR = 2,
};

enum pt_switches {
	PT_SWITCHES_AUTO, /* per-task records in a per-CPU recording, otherwise none */
	PT_SWITCHES_TASK,
	PT_SWITCHES_CPU_WIDE,
	PT_SWITCHES_SCHED_SWITCH, /* samples of that tracepoint, as before Linux 4.3 */
};

enum pt_branches {
	PT_BRANCHES_ALL,
	PT_BRANCHES_NO_TNT,
	PT_BRANCHES_NONE,
};

enum pt_ptwrite {
	PT_PTWRITE_WITH_IP,
	PT_PTWRITE_ALONE,
	PT_PTWRITE_OFF,
};

enum pt_file {
	PT_FILE_USUAL,
	PT_FILE_NO_INDEX,
	PT_FILE_PIPE,
	PT_FILE_OLD, /* AUXTRACE_INFO ends before the nominal ratio, as in perf 4.8 */
};

struct pt_options {
	bool mtc, cyc;		 /* besides TSC packets, which a timed layout always has */
	unsigned int mtc_period; /* an MTC every 2^@mtc_period crystal ticks */
	unsigned int cyc_thresh; /* a CYC waits for 2^(@cyc_thresh - 1) cycles */
	bool whole_crystal;
	enum pt_branches branches;
	bool compress_returns, long_tnt, defer_tips;
	bool full_ip_after_psb; /* it is not compressed against the 0 that a PSB leaves */
	bool verbose; /* with the packets and the long addresses that a CPU is free to add */
	bool sleeps;  /* power events: the CPU sleeps in an untraced kernel, and at an MWAIT */
	bool events;  /* Event Trace */
	enum pt_ptwrite ptwrite;
	unsigned int sync_every; /* instructions between PSBs in one buffer */

	enum pt_switches switches;
	enum pt_file file;
	bool exits;	    /* there are EXIT records */
	const char *filter; /* as `perf record` stores it; may be NULL */
	/*
	 * Unless 0, the file holds only this many of a buffer's latest bytes: in each sample if the
	 * layout has samples, and otherwise as a snapshot after each switch out.
	 */
	unsigned int window;
};

enum cfe_type {
	PT_CFE_INTR = 1,
	PT_CFE_IRET = 2,
};

/* In the first word of a sample's raw data. */
enum {
	PT_RAW_HAS_IP = 1,
	PT_RAW_IFLAG = 1,
	PT_RAW_VIA_BRANCH = 2,
	PT_RAW_EVENT_HAS_IP = 0x80,
	PT_RAW_EVENT_HAS_DATA = 1 << 16,
};

/* perf's error codes, as in perf-intel-pt(1). */
enum pt_error {
	PT_ERROR_NO_CODE = 5,
	PT_ERROR_MISMATCH = 6,
	PT_ERROR_OVERFLOW = 7,
	PT_ERROR_LOST = 8,
};

/* Our own words for such a code, interned. */
const char *pt_error_name(uint64_t code);

enum pt_sent_type {
	PACKET_PSB, /* @value is the address in its FUP, or 0 */
	PACKET_PSBEND,
	PACKET_TNT, /* @value has a 1 above the bits */
	PACKET_TIP, /* in these four, @value is the address or 0, and @detail the bytes sent of it
		     */
	PACKET_PGE,
	PACKET_PGD,
	PACKET_FUP,
	PACKET_MODE_EXEC, /* @value is the interrupt flag */
	PACKET_MODE_TSX,  /* @value is FLAG_IN_TRANSACTION, FLAG_ABORT or 0 */
	PACKET_PAD,
	PACKET_MNT,
	PACKET_PIP,
	PACKET_PTWRITE, /* in these three, @detail says that a FUP of their own follows */
	PACKET_EXSTOP,
	PACKET_CFE, /* @value has the vector above the type's byte */
	PACKET_EVD,
	PACKET_MWAIT,
	PACKET_PWRE,
	PACKET_PWRX,
	PACKET_TSC,
	PACKET_TMA, /* @value is the whole crystal clock, and @detail the fast counter */
	PACKET_MTC,
	PACKET_CYC,
	PACKET_CBR,
	PACKET_OVF,
	PACKET_STOP,

	/* Markers have no bytes. They place other records of the file among the packets. */
	MARKER_RECORD_END, /* a record of the trace ends here; it starts at the position @value */
	MARKER_SWITCH_IN,  /* a whole CPU's switch record, at the TSC @detail */
	MARKER_SAMPLE, /* the other event takes a sample of the address @value, at the TSC @detail
			*/
};

/* In the @detail of a packet with an address: it is not compressed against the last IP. */
#define PT_FULL_IP 0x100

/*
 * One packet. A decoder that reads it can walk on through @count more instructions: for a PSB,
 * up to the address of the FUP inside it.
 */
struct pt_sent_packet {
	enum pt_sent_type type;
	uint64_t value, detail;
	uint64_t position;	   /* of the packet in its buffer */
	unsigned int tid;	   /* that was on the CPU */
	unsigned int first, count; /* in the buffer's @insns */
};

struct pt_buffer {
	GArray *packets;
	GArray *insns; /* as steps */
};

struct pt_trace {
	const struct run *run;
	struct pt_options options;
	struct pt_buffer *buffers; /* as many as the run's layout has */
};

/* The TSC ticks in so many of the crystal clock's, rounded down. */
uint64_t pt_crystal_to_tsc(const struct pt_options *options, uint64_t ticks);

/* Whether perf reads a thread's exit before its trace, and has no times to put that right. */
bool pt_exit_precedes_trace(const struct pt_options *options, const struct layout *layout);

/* A trace of @run with empty buffers, for the encoder to fill. */
struct pt_trace *pt_trace_new(const struct run *run, const struct pt_options *options);
void pt_trace_free(struct pt_trace *trace);

/* How far the rules have come in one queue. A zeroed struct is at its start. */
struct pt_queue {
	unsigned int ratio_shown;
	unsigned int ratio_surely_shown; /* of a reference: the last that perf must have shown */
	uint64_t insns, insns_shown;
	bool has_flow; /* a branch or an instruction has been read */
	uint64_t due;  /* of a reference: when the next period of time begins */
	struct {
		uint64_t insns, cycles;
	} ipc_shown[EVENT_CYCLES + 1]; /* by the kind of sample */
};

/* Makes the samples of one state of perf's decoder, which the edit's item and @pt describe. */
void pt_sample_state(struct edit *edit, struct pt_queue *queue);

/* The samples of the whole trace, with the queues merged by time. */
void pt_expect(const struct pt_trace *trace, struct sampler *sampler);

/* Each packet of the first buffer but the padding, record by record, as a dump lists them. */
void pt_expect_packets(const struct pt_trace *trace, GArray *events);
