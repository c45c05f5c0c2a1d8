/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "harness/reproducer/files.h"
#include "harness/run/judge.h"

/*
 * A folder that shows one fault, and can be mailed: a README, the recording with its programs, the
 * right and the wrong output, and a reproduce.sh that needs only sh and a perf.
 */
struct reproducer {
	const struct case_outcome *outcome;
	const struct perf *perf;
	struct folder_files *files;
	GPtrArray *expected, *got; /* the lines of those two files; NULL if nothing was compared */
	bool in_perf_text;	   /* they are perf's own, and not in perfvet's notation */
	enum {
		JUDGES_NOTHING,
		JUDGES_CHANGE, /* the script can tell only whether perf is still wrong in this way
				*/
		JUDGES_FULLY,
	} judges;
	bool rerecords; /* it records for itself */
};

/* Makes the files. That runs the script, to see that it tells what perfvet has found. */
struct reproducer *reproducer_new(const struct case_outcome *outcome, const struct perf *perf);
void reproducer_free(struct reproducer *reproducer);

/* The text of its README. */
char *reproducer_readme(const struct reproducer *reproducer);

/*
 * The commands with which the script makes the recording anew, and the files for that. NULL if it
 * cannot. With @any_workload, what the workload does is of no account.
 */
char *rerecord_commands(const struct case_outcome *outcome, bool any_workload,
			struct folder_files *files);

/* The workload with which those commands record. */
#define RERECORD_KIND "reproducer"
#define RERECORD_WORKLOAD "rounds"

typedef struct reproducer Reproducer;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reproducer, reproducer_free)
