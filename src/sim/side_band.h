/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "src/sim/perf_file.h"

/* The records by which the kernel tells a decoder of threads, their code and their switches. */
struct side_band {
	struct perf_file *file;
	const struct traced_system *system;
	bool switches, cpu_wide, exits; /* which records there are */
	GArray *announced;		/* an entry for each task that has had its COMM record */
};

/* Announces the tasks and mappings that exist before the run. Set the other members first. */
void side_band_start(struct side_band *band);
void side_band_clear(struct side_band *band);

/* Takes each step, before any trace that ends there is written. */
void side_band_step(struct side_band *band, const struct step *step);

/* For a caller that tells of its tasks itself, as they change. @id is the task, and the time. */

#define INIT_PID 1

void side_band_put_comm(struct perf_file *file, const char *name, uint16_t misc,
			const struct sample_id *id);

/* A mapping with no image is anonymous memory. */
void side_band_put_mapping(struct perf_file *file, const struct space *space,
			   const struct mapping *mapping, const struct sample_id *id);

/* A FORK or an EXIT. */
void side_band_put_task(struct perf_file *file, enum perf_event_type type, uint32_t parent,
			const struct sample_id *id);
