/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "src/sim/tracee.h"

/* The ways through workloads/kernel/vmlinux.S, each as the instructions that it runs. */

/* How far above its own addresses the kernel is mapped, as KASLR would. */
#define KERNEL_BIAS 0xffffffff9a000000ULL

enum kernel_way {
	WAY_SYSCALL,
	WAY_SYSCALL_SWITCHING,
	WAY_TRAP,
	WAY_INTERRUPT,
	WAY_PREEMPTION,
	WAY_IDLE, /* one round of its loop */
	WAY_COUNT
};

/* Places on a way, in the order in which it passes those that it has. */
enum kernel_mark {
	MARK_ENTRY,
	MARK_WAKE,
	MARK_SAMPLE,
	MARK_SWITCH_OUT,
	MARK_SWITCH_TO,
	MARK_SWITCH_IN,
	MARK_END,
	MARK_COUNT
};

struct kernel {
	GArray *insns;
	const struct insn *at[WAY_COUNT][MARK_COUNT];
};

/* Takes @image and maps it in @space. Also takes @tracee, which runs it, and fails if that is NULL.
 */
struct kernel *kernel_new(struct space *space, struct image *image, struct tracee *tracee,
			  GError **error);
void kernel_free(struct kernel *kernel);

typedef struct kernel Kernel;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Kernel, kernel_free)
