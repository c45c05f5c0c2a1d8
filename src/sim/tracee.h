/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "src/base/line_reader.h"
#include "src/sim/classify.h"

/* One thread of a program, as the addresses of the instructions that it executes. */
struct tracee {
	/* Sets @ip to the next address, or to 0 once the thread has ended. */
	bool (*advance)(struct tracee *tracee, uint64_t *ip, GError **error);
	void (*free)(struct tracee *tracee);
	bool stopped; /* that end has come from a time limit, at any instruction */
};

/*
 * Runs a freestanding program under Unicorn. It starts with @thread and @extra_rounds in its first
 * two argument registers. The exit system call ends it, and clone returns as in the parent for
 * thread 0 and as in the child for others. kill goes on at the address in its first argument, as at
 * a signal's handler, and sigreturn comes back from there. All other system calls do nothing.
 */
struct tracee *unicorn_tracee_new(const struct image *program, unsigned int thread,
				  uint64_t extra_rounds, GError **error);

/* Takes @tracee, and gives its first addresses, up to @limit. Fails if @tracee is NULL. */
GArray *tracee_drain(struct tracee *tracee, guint limit, GError **error);

/* Replays what tracee_drain() gave. @addresses must outlive the tracee. */
struct tracee *playback_tracee_new(const GArray *addresses);

/* Takes two tracees. The system call that ends the first goes on in the second, @bias higher up. */
struct tracee *exec_tracee_new(struct tracee *first, struct tracee *second, uint64_t bias);

/* Reads an ELF file; src/ itself has no reader. */
typedef struct image *image_loader(const char *path, GError **error);

/* How a program was run under qemu-user, for the log that this gave. */
struct qemu_run {
	const char *folder;  /* its working folder */
	const char *sysroot; /* where absolute paths are tried first; may be NULL */
	image_loader *load;
};

/* What qemu must log (-d), and the variables that make any version log each instruction. */
#define QEMU_LOG_ITEMS "exec,nochain,page,strace"
#define QEMU_STEP_VARIABLES "QEMU_SINGLESTEP", "QEMU_ONE_INSN_PER_TB"

/*
 * Follows the log of a single-threaded program, which it takes over and reads as far as it needs.
 * At the log's time limit, the thread is stopped.
 * @space must start with that program, unmapped; the tracee maps it, its loader and its libraries.
 */
struct tracee *qemu_tracee_new(struct line_reader *log, const struct qemu_run *run,
			       struct space *space);

static inline void tracee_free(void *tracee)
{
	((struct tracee *)tracee)->free(tracee);
}
