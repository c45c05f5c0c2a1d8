/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "src/sim/kernel.h"
#include "src/sim/traced_system.h"

/* A small computer that runs threads on CPUs, with a scheduler, interrupts and changing clocks. */

#define MACHINE_MAX_CPUS 40
#define MACHINE_MAX_THREADS 8
#define MACHINE_MAX_RATIOS 16

/* Intervals are in instructions, so a run is the same on any host. 0 means never. */
struct machine_options {
	struct layout layout;
	unsigned int time_slice; /* a thread migrates after every second one */
	unsigned int interrupt_every;
	bool interrupt_anywhere; /* otherwise only after an instruction that is no branch */
	bool faults;		 /* a page fault takes the place of each interrupt */
	unsigned int ratios[MACHINE_MAX_RATIOS]; /* core-to-bus; CPU n starts at the nth */
	unsigned int ratio_count, ratio_every;
	bool fast;     /* under two cycles an instruction, on average; otherwise two or more each */
	uint32_t seed; /* of the irregular timing */
	bool tsc_wraps;		     /* the run starts just before the TSC needs its 57th bit */
	const struct kernel *kernel; /* if the layout traces it */
};

/* The machine as a recorder sees it, with all threads in one process. */
struct traced_system machine_describe(const struct layout *layout, const struct space *space);

/* Takes each step. It can end the run by failing. */
typedef bool step_sink(const struct step *step, void *data, GError **error);

/* Runs one tracee for each of the layout's threads to its end. */
bool machine_run(const struct machine_options *options, const struct space *space,
		 struct tracee *const *tracees, step_sink *sink, void *data, GError **error);

/* The rest is for a scheduler: machine_run() is one, and a replay another. */

struct cpu {
	uint64_t tsc, cycles;
	unsigned int spare; /* the part of a tick that has passed, times the ratio */
	unsigned int ratio_index;
	bool started;
};

struct thread {
	unsigned int pid, tid;
	uint64_t ip;	       /* where it goes on; 0 if it sleeps or has ended */
	uint64_t ready;	       /* it gets no CPU before this time */
	enum kernel_path path; /* by which it last entered the kernel */
	bool is_32bit, in_transaction;
};

/* Each CPU has a clock of its own, so time slices can be simulated one after the other. */
struct machine {
	const struct machine_options *options;
	step_sink *sink;
	void *data;
	GRand *random;
	struct cpu cpus[MACHINE_MAX_CPUS], *cpu;
	struct thread *thread;
	bool idle;     /* the CPU runs its idle task, and not yet or no longer the thread */
	GError *error; /* the first; after it, no step is taken */
};

void machine_start(struct machine *machine, const struct machine_options *options, step_sink *sink,
		   void *data);

/* Fails if there has been an error. */
bool machine_stop(struct machine *machine, GError **error);

/* Begins a time slice. The calls below act on that thread and CPU. */
void machine_switch_in(struct machine *machine, struct thread *thread, unsigned int cpu);

/* If @insn enters the kernel, set the thread's path first; @insn then gets its way in. */
void machine_retire(struct machine *machine, struct insn *insn);

/* Enters the kernel before the thread's next instruction, by a STEP_INTERRUPT or a STEP_FAULT. */
void machine_interrupt(struct machine *machine, enum step_kind kind, enum kernel_path path);

void machine_next_ratio(struct machine *machine);

/* Once the thread has entered the kernel, it either comes back at its @ip, or leaves the CPU. */
void machine_visit_kernel(struct machine *machine);
void machine_switch_out(struct machine *machine);
