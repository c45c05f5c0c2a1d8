/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "harness/command.h"
#include "harness/guest/vm.h"
#include "reports/results.h"

/* The command line of `perfvet run`. */
struct run_options {
	GStrv patterns, folders, required;
	char *perf, *perf_version, *out, *format, *known, *from, *baseline, *label, *wrap;
	struct vm_options vm;
	struct shard shard;
	int jobs, repeat;
	double seconds;
	gboolean full, fail_fast, update, bisect, strict;
};

/* @options must be zeroed, and cleared afterwards either way. Even bad usage sets its @out. */
bool run_options_parse(const struct command *command, char **argv, struct run_options *options,
		       GError **error);
void run_options_clear(struct run_options *options);

/* The words that choose the cases, and the options that run one in the same way. Interned. */
const char *run_options_selection(const struct run_options *options);
const char *run_options_again(const struct run_options *options);

typedef struct run_options RunOptions;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunOptions, run_options_clear)
