/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/*
 * QEMU's plugin interface, the same for each of its versions from QEMU 7.2 on. Distributions ship
 * no header of it, and its calls change between releases, so they are chosen as the plugin loads.
 */

/* Each plugin defines this. QEMU runs up to @cpus CPUs. On failure it has printed why. */
bool plugin_install(unsigned int cpus);

/* The value of the plugin's option @name=VALUE, or NULL. */
const char *qemu_option(const char *name);

/* A function or variable that QEMU exports, or NULL. */
void *qemu_find(const char *name);

/*
 * The same for one that the plugin cannot do without. If it is missing, the plugin fails to load,
 * with a line on stderr that is QEMU_LACKS and the first such name.
 */
void *qemu_need(const char *name);

#define QEMU_LACKS "perfvet's plugin needs "

/* Translation. A block and its instructions are valid only until @translate returns. */

struct qemu_block;
struct qemu_insn;

void qemu_on_translation(void (*translate)(struct qemu_block *block));

/* Discards all translations, before the calling CPU starts its next block. */
void qemu_retranslate(void);

size_t qemu_block_length(const struct qemu_block *block);
struct qemu_insn *qemu_block_insn(const struct qemu_block *block, size_t index);

/* On x86, QEMU may run one translation at every virtual address that maps its page. */
uint64_t qemu_insn_address(const struct qemu_insn *insn);
size_t qemu_insn_size(const struct qemu_insn *insn);

/* Copies up to @size bytes of the instruction, and returns how many. */
size_t qemu_insn_bytes(const struct qemu_insn *insn, void *bytes, size_t size);

/* Where QEMU keeps those bytes, if they are in the guest's RAM. */
void *qemu_insn_in_host(const struct qemu_insn *insn);

/* Execution. A callback runs in the thread of its CPU. */

enum qemu_register_use {
	QEMU_NO_REGISTERS,
	QEMU_READS_REGISTERS,
	QEMU_WRITES_REGISTERS,
	QEMU_WRITES_PC, /* and the other registers */
};

typedef void qemu_exec_fn(unsigned int cpu, void *data);
typedef void qemu_access_fn(unsigned int cpu, uint32_t access, uint64_t address, void *data);

void qemu_before_block(struct qemu_block *block, qemu_exec_fn *callback, enum qemu_register_use use,
		       void *data);
void qemu_before_insn(struct qemu_insn *insn, qemu_exec_fn *callback, enum qemu_register_use use,
		      void *data);

/* After each load and store of @insn that did not fault. */
void qemu_after_access(struct qemu_insn *insn, qemu_access_fn *callback, enum qemu_register_use use,
		       void *data);

/* After a CPU has taken an interrupt or an exception. Fails in a QEMU before 11.1. */
bool qemu_after_exception(void (*callback)(unsigned int cpu, uint64_t from, uint64_t to));

/* For the arguments of a qemu_access_fn. */
size_t qemu_access_size(uint32_t access);

/* Fails unless the access went to RAM. */
bool qemu_access_physical(uint32_t access, uint64_t address, uint64_t *physical);

/* The registers of the calling CPU, for a callback that has declared their use. */

struct qemu_register;

/* By gdb's name. NULL if there is none such, as always in QEMU 7.2. It serves all CPUs. */
struct qemu_register *qemu_register_find(const char *name);

/* The low 64 bits. */
uint64_t qemu_register_read(struct qemu_register *reg);

/* The rest is for qemu-user. */

struct qemu_syscall {
	int64_t number; /* in the guest's architecture */
	uint64_t args[6];
};

typedef void qemu_syscall_fn(const struct qemu_syscall *call);
typedef void qemu_result_fn(int64_t result);

/* Both run in the calling thread, and @after also in a forked child. Fails from QEMU 11.1 on. */
bool qemu_around_syscalls(qemu_syscall_fn *before, qemu_result_fn *after);

/* The program, and the address of its first code segment. Call them in a callback. */
const char *qemu_program_path(void);
uint64_t qemu_program_code(void);
