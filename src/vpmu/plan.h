/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <limits.h>
#include <stdint.h>

/*
 * What perfvet tells the mock. The folder that VPMU_VARIABLE names holds the plan, and the trace
 * of the workload in chunks, already encoded. The mock plays a chunk when the kernel reports the
 * fork or exit that ends it, and fills in the time or the thread.
 */

#define VPMU_VARIABLE "PERFVET_VPMU"
#define VPMU_PLAN_FILE "plan"

/* By the chunk's number, and by those bits of the event's config that shape its encoding. */
#define VPMU_CHUNK_FILE "%s/chunk-%u-%llx"

/* If this is set instead, the mock only prints it when its process first opens an event. */
#define VPMU_PROBE_VARIABLE "PERFVET_VPMU_PROBE"

/* A socket to a process that makes system calls for a perf under qemu-user; see broker.c. */
#define VPMU_BROKER_VARIABLE "PERFVET_VPMU_BROKER"

enum vpmu_chunk {
	CHUNK_BEFORE_FORK,
	CHUNK_CHILD,
	CHUNK_AFTER_FORK,
	CHUNK_ATTACHED, /* in place of the first: only what follows the gate */
	CHUNK_LAUNCHER, /* before the first, for a whole CPU: perf's child on its way to the exec */
	CHUNK_COUNT
};

/* What stands in a chunk for a TSC packet's value and for the thread's id. */
#define VPMU_BLANK_TSC 0x5ca1ab1ec10c00ULL
#define VPMU_BLANK_TID 0x7a5c1d1dU

/* The mock's TSC runs at 2 GHz. */
#define VPMU_TSC_SHIFT 1

#define VPMU_NO_CPU UINT32_MAX

/* In the same folder: files that perf gets in place of those in /proc, and what it has set up. */
#define VPMU_PROC_FOLDER "proc"
#define VPMU_LOG_FILE "log"

#define VPMU_MAX_BURSTS 8

/* A tape is no trace, but bytes that tell where they come from. None is 0. */
static inline uint8_t vpmu_tape_byte(uint64_t position)
{
	return (uint8_t)(1 +
			 ((position * position + position) * 0x9e3779b97f4a7c15ULL >> 40) % 255);
}

struct vpmu_plan {
	uint32_t pmu_type;
	uint32_t is_coresight;
	uint64_t config_mask;
	uint64_t aux_flags[CHUNK_COUNT];
	uint32_t silent_cpu;	  /* gives no trace */
	uint32_t loses_elsewhere; /* each other CPU's buffer is truncated */
	uint32_t clock_runs_back;
	uint32_t traces_on;   /* from the parent to the child and back, so one AUX record has all */
	uint32_t multiplexes; /* a counter that is read with its samples runs half of the time */

	/* In place of chunks, it plays so many bytes of tape each time that perf waits. */
	uint32_t plays_tape, bursts[VPMU_MAX_BURSTS + 1];
	uint32_t unprivileged; /* perf is told that it has no capability, and is not root */

	/* Under qemu-user the kernel does not see the workload's code as code, so the mock reports
	 * it. */
	uint64_t code_start, code_size, code_offset;
	char code_path[PATH_MAX];
};
