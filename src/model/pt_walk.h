/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "src/model/pt.h"

/*
 * perf reads one packet and then walks the code that the packet accounts for. It stops at each
 * taken branch, instruction that is due, start and end of tracing, PSB+, change of ratio, error,
 * and packet that gives a sample of its own.
 */

enum {
	STOP_INSTRUCTION = 1 << 0,
	STOP_BRANCH = 1 << 1,
	STOP_PSB = 1 << 2,
	STOP_MWAIT = 1 << 3,
	STOP_PWRE = 1 << 4,
	STOP_EXSTOP = 1 << 5,
	STOP_PWRX = 1 << 6,
	STOP_PTWRITE = 1 << 7,
	STOP_TRANSACTION = 1 << 8,
	STOP_EVENT = 1 << 9,
	STOP_IFLAG = 1 << 10,
	STOP_ERROR = 1 << 11,
	STOP_SAMPLE = 1 << 12, /* the other event's; the decoder knows nothing of it */
};

struct pt_stop {
	unsigned int what; /* STOP_* bits; none for a change of ratio */
	uint64_t ip, addr, flags;
	bool placed; /* the trace itself gives @ip; otherwise it is just where the walk stands */
	bool unread; /* perf has read no instruction since its last stop or branch */
	unsigned int size; /* of the instruction at @ip, if that has been walked */
	uint64_t mwait, pwre,
		payload;	   /* the last is that of any other packet, or an error's code */
	const struct pt_note *evd; /* may be NULL */
	bool iflag;

	unsigned int tid, ratio;
	unsigned int stretch;	   /* counts the places where decoding has begun anew */
	uint64_t position;	   /* of the latest PSB */
	uint64_t earliest, latest; /* the TSC range that the trace allows */
	uint64_t estimate;	   /* perf's own TSC value */
	bool cycles_overshoot;	   /* CYC packets alone have taken that past @latest */
	bool astray;		   /* a defect has put it anywhere */
	uint64_t insns, cycles;	   /* totals for the buffer */
	bool has_ipc;
};

/* The stops of buffer @buffer that perf's decoder lets through its time ranges. */
GArray *pt_walk(const struct pt_trace *trace, unsigned int buffer, const struct query *query,
		struct quirks *quirks);
