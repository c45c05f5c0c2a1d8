/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "src/model/event.h"
#include "src/model/space.h"
#include "src/model/trace_item.h"

/* The truth behind a trace: what each CPU did, step by step, whatever protocol then encodes it. */

enum insn_kind {
	INSN_PLAIN,
	INSN_BARRIER, /* Arm's ISB: no branch, but traced like one */
	INSN_CONDITIONAL,
	INSN_JUMP,
	INSN_JUMP_INDIRECT,
	INSN_CALL,
	INSN_CALL_INDIRECT,
	INSN_RETURN,
	INSN_SYSCALL,

	/* Only x86 has the rest. */
	INSN_TRAP, /* INT n */
	INSN_SYSRET,
	INSN_IRET,
	INSN_EMULATED_PTWRITE, /* announces that the next 64 conditional branches spell a PTWRITE */
	INSN_PTWRITE,
	INSN_XBEGIN,
	INSN_XEND,
	INSN_XABORT, /* never retires: it gives a STEP_ABORT */
	INSN_CLI,
	INSN_STI,
	INSN_MWAIT,
	INSN_SET_CR3,
	INSN_KINDS
};

#define ARM64_INSN_BYTES 4

struct insn {
	uint64_t ip;
	uint64_t next; /* where its thread goes on; 0 if the thread ends here */
	enum insn_kind kind;
	uint8_t size;
	bool ends_trace; /* it enters a kernel that is not traced, or leaves an address filter */
	uint8_t lead;	 /* plain instructions before it that retire with it; 0 in a struct run */
};

enum step_kind {
	STEP_START,	/* the tracing of a whole CPU is turned on */
	STEP_SWITCH_IN, /* otherwise, this turns it on */
	STEP_RESUME,	/* the trace goes on at @insn.ip */
	STEP_INSN,	/* @insn retires */
	STEP_INTERRUPT, /* the kernel is entered before @insn.ip, at @insn.next; 0 ends the trace */
	STEP_FAULT,	/* the same, because that instruction faults */
	STEP_ABORT,	/* a transaction is rolled back before @insn.ip, and goes to @insn.next */
	STEP_SAMPLE,	/* with tracing paused, another event takes a sample of @insn.ip */
	STEP_GAP,	/* an overflow ends; with @insn.ends_trace, where nothing is traced */
	STEP_STOP,	/* a stop filter turns tracing off until the next switch in */
	STEP_RATIO,	/* the CPU announces @ratio, which may be the one that it had */
	STEP_SWITCH_OUT,
};

struct step {
	enum step_kind kind;
	unsigned int buffer; /* which trace buffer sees it */
	unsigned int cpu, pid, tid;
	unsigned int peer_pid, peer_tid; /* of a switch: the task on its other side */
	bool is_32bit;			 /* the task's user code */
	bool in_transaction;		 /* before the step */
	unsigned int ratio;		 /* of the core's clock to the bus's, from this step on */
	uint64_t tsc, cycles;		 /* the two clocks of that CPU */
	struct insn insn;
};

/* As in perf_event_mmap_page: nanoseconds = @zero + (ticks * @mult >> @shift). */
struct tsc_clock {
	uint64_t shift, mult, zero;
	unsigned int nominal_ratio; /* of the TSC's frequency to the bus's */
};

/* The simulated machine: a 2.4 GHz TSC over a 100 MHz bus, and one process. */
extern const struct tsc_clock run_clock;

enum {
	RUN_BUS_MHZ = 100,
	RUN_NOMINAL_RATIO = 24,
	RUN_PID = 4100, /* thread n has the id RUN_PID + n */
	RUN_IDLE = 0,	/* the process and thread id of each CPU's idle task */
};

#define KERNEL_START (1ULL << 63)

/* How a run is divided among trace buffers. */
struct layout {
	unsigned int cpus, threads;
	unsigned int first_cpu; /* those below it are not traced */
	bool per_cpu;		/* a buffer for each CPU; otherwise one for each thread */
	bool timed;
	bool kernel;	   /* it is traced too */
	bool whole_cpus;   /* so are the scheduler and the idle task */
	bool sampled;	   /* there is another event, which takes a sample at each interrupt */
	bool sched_switch; /* or that tracepoint, in place of switch records */

	/* What the file has that must make no difference to the samples. */
	bool others_offline; /* the CPUs that are not traced */
	bool directory;
	bool other_records; /* of each kind that can stand beside a trace */
	bool bare; /* not even those that tell of threads and code, for a command that needs none */
	unsigned int spare_ids;
	enum {
		MODIFIER_NONE,
		MODIFIER_HOST,
		MODIFIER_GUEST
	} modifier;	   /* of the trace's event */
	const char *cpuid; /* NULL or empty for none */
};

struct run {
	struct layout layout;
	const struct space *space;
	GArray *steps; /* in order of time for each CPU and for each thread */
};

unsigned int layout_buffers(const struct layout *layout);

/* One more than the highest CPU's number. */
static inline unsigned int layout_cpu_end(const struct layout *layout)
{
	return layout->first_cpu + layout->cpus;
}

/* The field of a sample that tells its buffer. */
enum event_field layout_buffer_field(const struct layout *layout);

uint64_t tsc_clock_ns(const struct tsc_clock *clock, uint64_t tsc);

/* The same by the simulated machine's clock. */
uint64_t tsc_to_ns(uint64_t tsc);

/* When the last thread left its CPU for good. */
uint64_t run_last_tsc(const struct run *run);

/* Whether the instruction is a branch that went elsewhere, or would have had to. */
bool insn_taken(const struct insn *insn);

/* Whether the code alone does not tell where the instruction leads. */
bool insn_needs_trace(const struct insn *insn);

/* Whether it is a system call or a software interrupt. */
bool insn_enters_kernel(const struct insn *insn);

/* Where a trace says that a branch went: nowhere if it was not taken, or to an untraced kernel. */
uint64_t insn_target(const struct insn *insn);

/* The FLAG_* bits of a branch instruction, taken or not; 0 for any other. */
uint64_t insn_flags(const struct insn *insn);

/* The same for an interrupt, a fault or an abort. */
uint64_t async_branch_flags(const struct step *step);

/*
 * Appends the items that tell of @step: those of each protocol, so that either's rules can read
 * them. A range has one instruction.
 */
void step_items(const struct step *step, GArray *items);

/* The same for all steps of buffer @buffer, and after those, each change of ratio. */
GArray *run_items(const struct run *run, unsigned int buffer);
