/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "decoders/code/symbol_table.h"
#include "decoders/code/text_pokes.h"
#include "decoders/file/sideband.h"

/*
 * The code of the kernel that has recorded: the copy that `perf record --kcore` keeps, which has
 * the modules too, or else a vmlinux. Any thread may ask for it.
 */
struct kernel_code {
	char *path; /* NULL if there is neither */
	bool is_kcore;
	GBytes *bytes;
	GArray *segments; /* at the addresses where they ran */
	uint64_t bias;	  /* from the file's addresses to those */
	struct text_pokes *pokes;
	GMutex lock;
};

/* A @vmlinux, which may be NULL, is preferred. It must have the recorded build id. */
struct kernel_code *kernel_code_open(struct perf_data *data, const struct sideband *sideband,
				     const char *vmlinux, GError **error);
void kernel_code_free(struct kernel_code *kernel);

/* The code around @ip, as the pokes have left it by @time. It is empty if there is none. */
struct code kernel_code_find(struct kernel_code *kernel, uint64_t ip, uint64_t time);

/* By the file's own addresses. */
struct symbol_table *kernel_code_symbols(const struct kernel_code *kernel);

typedef struct kernel_code KernelCode;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KernelCode, kernel_code_free)
