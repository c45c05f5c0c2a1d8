/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "src/sim/perf_file.h"

/* The records by which the kernel tells a decoder of threads, their code and their switches. */
struct side_band {
	struct perf_file *file;
	const struct layout *layout;
	const struct space *space;	/* may gain mappings in the course of the run */
	bool switches, cpu_wide, exits; /* which records there are */

	guint mapped; /* how many of the space's mappings have been dealt with */
	bool past_exec;
};

/* The names of the threads, as of before the run. */
void side_band_start(const struct side_band *band);

/* Takes each step, before any trace that ends there is written. */
void side_band_step(struct side_band *band, const struct step *step);
