/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "src/plugin/qemu_api.h"

/* Tells the feed what system calls change: processes, code and signal handlers. */

/* Takes the program's first instruction, before it runs. */
void syscalls_start(const struct qemu_insn *first);

qemu_syscall_fn syscalls_enter;
qemu_result_fn syscalls_return;
