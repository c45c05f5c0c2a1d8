/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "decoders/trace/aux.h"

/* One `perf record` of the source vpmu-tape: how perf set the trace up, and what it copied. */
struct tape {
	char *program; /* the workload's path */
	size_t program_size;

	int status;
	char *said;
	uint64_t buffer_bytes; /* of the AUX area that it mapped */
	uint64_t ring_bytes;   /* of the buffer for all other records */
	char *filter;	       /* that it gave the kernel */
	struct aux *aux;       /* NULL if the file holds no trace */
};

/* How perf can end badly and still exit. */
#define TAPE_REFUSED "with a refusal"
#define TAPE_MISSING "with status 0, and no trace"

void tape_free(struct tape *tape);
