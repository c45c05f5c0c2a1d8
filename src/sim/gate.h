/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "src/sim/machine.h"

/* Stands between the machine and a trace unit, and holds back what filters and overflows hide. */

#define GATE_MAX_RANGES 4

struct gate_options {
	/* Only code inside these is traced. With @stop, entering one turns tracing off instead. */
	struct range ranges[GATE_MAX_RANGES];
	unsigned int range_count;
	bool stop;
	unsigned int overflow_every; /* instructions; 0: never */
};

/* Set the first three members, and zero the rest. */
struct gate {
	struct gate_options options;
	step_sink *sink;
	void *data;

	bool stopped;
	unsigned int since_overflow, overflows;
	unsigned int to_lose; /* one more than the instructions that an overflow will still hide */
};

/* Its data is the gate. */
step_sink gate_step;
