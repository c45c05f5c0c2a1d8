/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "harness/run/check_context.h"

/*
 * Samples as `perf script` prints them, with only the fields that it takes to see one fault. The
 * lines are in the form that compare() in reproduce.sh reads.
 */
struct sample_lines {
	const struct check_context *context;
	uint64_t fields;
	struct event queue; /* the thread or CPU whose samples are shown, if it knows either */
};

/* For the first difference between two streams, if they have any. With @rerecords, perf records
 * again.
 */
struct sample_lines sample_lines_for(const struct check_context *context, const GArray *want,
				     const GArray *got, bool rerecords);

/* The lines of @events. Where one agrees with the one in @want, it takes its range of times. */
GPtrArray *sample_lines_of(const struct sample_lines *lines, const GArray *events,
			   const GArray *want);

/* The shell command that makes perf print them, from the arguments of the check's last call. */
char *sample_lines_command(const struct sample_lines *lines);

/* The words by which the lines of that thread or CPU are known. */
char *sample_lines_queue(const struct sample_lines *lines);
