/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "src/sim/machine.h"
#include "src/sim/process.h"

/*
 * Follows threads on the machine, as it is told in turn where each goes. Only the next address
 * shows what an instruction has done, so the latest one of each thread waits for that.
 */

#define FOLLOWER_NESTED_SIGNALS 8

struct task {
	struct thread thread;
	struct process *process;
	/* Its @ip is 0 if there is none, and its @next is a direct branch's target. */
	struct insn waiting;
	bool unfinished; /* it has not ended its block, so it may have faulted */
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

/* @task runs the instructions that have begun of @block, which is at @ip and ends in @last. */
void follower_run(struct follower *follower, struct task *task, uint64_t ip,
		  const struct feed_block *block, const struct insn *last);

/* Ends the present time slice. Returns a time after all steps so far, and before all later ones. */
uint64_t follower_pause(struct follower *follower);
