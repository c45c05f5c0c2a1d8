/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "src/sim/machine.h"
#include "src/sim/process.h"

/*
 * Follows threads on the machine, as it is told in turn where each goes. Only the next address
 * shows what an instruction has done, so the latest one of each thread waits for that.
 */

#define FOLLOWER_NESTED_SIGNALS 8

/* Instructions that a thread has begun in a row. */
struct block {
	uint64_t start;
	struct insn plain; /* the last but one, with all before it as its lead; or zeros */
	struct insn last;  /* its @next is a direct branch's target */
	bool unfinished;   /* qemu's block goes on, so @last may have faulted */
};

struct task {
	struct thread thread;
	struct process *process;
	struct insn waiting; /* the last of its latest block; or zeros */
	bool unfinished;
	bool in_sigreturn;
	/* For each handler that runs, the instruction whose outcome the signal has hidden. */
	struct insn postponed[FOLLOWER_NESTED_SIGNALS];
	unsigned int handlers;
};

struct follower {
	struct machine machine;
	struct task *running; /* or NULL */
	unsigned int used;    /* instructions of its time slice */
	uint64_t horizon;     /* what runs next may depend on what was done until this time */
};

void follower_run(struct follower *follower, struct task *task, const struct block *block);

/* Ends the present time slice. Returns a time after all steps so far, and before all later ones. */
uint64_t follower_pause(struct follower *follower);
