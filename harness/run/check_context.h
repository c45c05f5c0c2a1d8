/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "decoders/output/perf_output.h"
#include "harness/cases/case.h"
#include "harness/cases/setting.h"
#include "harness/perf.h"
#include "harness/recording/recording.h"
#include "src/model/pinned.h"

/* One check of one case, at work. */
struct check_context {
	const struct test_case *c;
	const struct recording *recording;
	const struct perf *perf;
	GString *commands;    /* that it has run */
	struct child *child;  /* the last of them */
	GStrv args;	      /* and its arguments */
	const char *injected; /* the file that perf reads in place of the recording, or NULL */
	const struct perf_output *output; /* what @child was to print; may be NULL */
	struct event abnormal_end;	  /* a bad end or no output; otherwise it has no @text */
	char *layout_mismatch;		  /* the first line that breaks a pinned layout */
	unsigned int used_arguments;	  /* a bit for each of argument_settings */
	unsigned int waived; /* the pinned rules on which the expectation may not rest */
};

/* For a check's table of settings. */
#define PERF_CONFIG_SETTING                                                       \
	{                                                                         \
		"perf-config", "", IN(perf_config), .check = context_check_config \
	}
bool context_check_config(const char *assignment, GError **error);
#define INJECT_SETTING                                                  \
	{                                                               \
		"inject", "", IN(inject), .check = context_check_inject \
	}
bool context_check_inject(const char *option, GError **error);

/* What any case may add to each call of `perf script`, `perf report` and `perf inject`. */
extern const struct setting argument_settings[];

/* The name of one of those that the case gives, and that is not among the @used; or NULL. */
const char *context_unused_arguments(const struct test_case *c, unsigned int used);

/* Whether the expectation is to hold @rule, which the case must name. */
bool context_pins(const struct check_context *context, enum pinned_rule rule);

/* Has the last of @events expect a message that the case gives as @words. */
void context_expect_words(const struct check_context *context, GArray *events, const char *words);

/*
 * Runs `perf @command` on the recording with @args, and reads its @output into @events.
 * If perf ends badly, that is the only event. Fails only if perf cannot be started.
 * With no @output, what it prints is not looked at.
 */
bool context_ask(struct check_context *context, const char *command, GStrvBuilder *args,
		 const struct perf_output *output, GArray *events, GError **error);

/* The first line of the last output that breaks its layout, or NULL; see layout.h. */
char *context_layout_mismatch(const struct check_context *context, bool widths);

/* Applies the defects of perf's own text to the expected @events. */
void context_expect_text(GArray *events, struct quirks *quirks);

/* Runs `perf inject` with @option, which may be empty; later calls read the result. @events stay
 * empty unless perf ends badly, or that file is not sound. */
bool context_inject(struct check_context *context, const char *option, GArray *events,
		    GError **error);

#define INJECTED_TOO_LONG "perf inject wrote %u samples that are longer than their fields"

/* Adds the arguments that make `perf script` print rows for script_rows. */
void context_use_dlfilter(GStrvBuilder *args);
