/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "src/sim/tracee.h"

/* Writes a trace for other tools to read, as `perf record` would on one CPU with its defaults. */
struct synthesis {
	struct tracee *tracee;
	const struct space *space; /* its architecture decides between Intel PT and ETMv4 */
	const char *out;
	int cancel_fd;
	uint64_t insns; /* how many have run */
};

/*
 * Writes @out/perf.data, and copies the program and its libraries to their own paths below @out.
 * It replaces only files that it wrote itself. If it fails, there is no new perf.data.
 */
bool synthesize(struct synthesis *synthesis, GError **error);
