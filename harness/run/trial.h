/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "decoders/output/perf_output.h"
#include "harness/cases/case.h"
#include "harness/perf.h"
#include "harness/recording/recording.h"

/* One check of one case, at work. */
struct trial {
	const struct test_case *c;
	const struct recording *recording;
	const struct perf *perf;
	GString *commands;    /* that it has run */
	struct child *child;  /* the last of them */
	const char *injected; /* the file that perf reads in place of the recording, or NULL */
};

/*
 * Runs `perf @command` on the recording with @args, and has @read turn its output into @events.
 * If perf ends badly, that is the only event. Fails only if perf cannot be started.
 * With no @read, its output is not looked at.
 */
bool trial_ask(struct trial *trial, const char *command, GStrvBuilder *args, output_reader *read,
	       GArray *events, GError **error);

/* Applies the defects of perf's own text to the expected @events. */
void trial_expect_text(GArray *events, struct quirks *quirks);

/* Has `perf inject` decode the trace with the option @itrace; later calls read the result. */
bool trial_inject(struct trial *trial, const char *itrace, GArray *events, GError **error);

/* Adds the arguments that make `perf script` print rows for read_script_rows(). */
void trial_use_dlfilter(GStrvBuilder *args);
