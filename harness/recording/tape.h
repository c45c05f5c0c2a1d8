/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "decoders/trace/aux.h"
#include "src/vpmu/plan.h"

/* One `perf record` with a mock that plays a tape: how perf has set it up, and what it has copied.
 */
struct tape {
	uint32_t bursts[VPMU_MAX_BURSTS + 1]; /* in bytes; the last is 0 */
	char *program;			      /* the workload's path */
	size_t program_size;

	int status;
	char *said;
	uint64_t buffer_bytes; /* of the AUX area that it mapped */
	char *filter;	       /* that it gave the kernel */
	struct aux *aux;       /* NULL if the file holds no trace */
};

void tape_free(struct tape *tape);
