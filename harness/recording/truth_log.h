/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <stdio.h>

#include "harness/protocol.h"
#include "src/sim/machine.h"

/* The instructions of a run that is too long for memory, in a temporary file for each CPU. */
struct truth_log {
	FILE *files[MACHINE_MAX_CPUS];
};

/* Its data is a log, at first zeroed. */
step_sink truth_log_step;

/*
 * Fails unless the reference decoder finds just those instructions in the perf.data at @path, each
 * in its thread. It takes their code from the file's own records, below @symfs. In CoreSight's
 * trace it may pass over code that is in no file.
 */
bool truth_log_audit(struct truth_log *log, const struct protocol *protocol, const char *path,
		     const char *symfs, GError **error);

void truth_log_clear(struct truth_log *log);

typedef struct truth_log TruthLog;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TruthLog, truth_log_clear)
