/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "harness/perf_exit.h"
#include "harness/resources.h"
#include "src/model/version.h"

struct guest_log;
struct vm;

/* The perf under test. */
struct perf {
	char *path; /* absolute */
	char *version_text;
	struct version version;
	char *build_options; /* as it lists them */
	double seconds;	     /* the limit for each call */
	int cancel_fd;
	bool drop_capabilities;
	GStrv wrapper; /* the words that come before its path in each call; may be NULL */
	struct vm *vm; /* where it runs; NULL: here */
};

#define PERF_DEFAULT_SECONDS 20

/* The variables that keep the user's configuration away from perf; HOME is set apart from these. */
#define PERF_ENVIRONMENT "PERF_CONFIG=/dev/null", "LC_ALL=C", "DEBUGINFOD_URLS="

#define PERF_VERSION_UNKNOWN \
	"This perf tells no version, and is taken for the newest; name its version with --perf-version."

/* Finds @program, as a shell would, and asks it for its version. A perf that cannot tell is no
 * error. */
struct perf *perf_open(const char *program, double seconds, int cancel_fd, GError **error);

/* The same for the perf of @vm, with the limits of @like. Fails if it cannot start there. */
struct perf *perf_open_in(struct vm *vm, const struct perf *like, GError **error);
void perf_free(struct perf *perf);

/* Whether perf itself says that it was built without @feature. */
bool perf_lacks(const struct perf *perf, const char *feature);

/* The same for OpenCSD, which early versions do not list among their features. */
bool perf_lacks_opencsd(const struct perf *perf);

struct perf_call {
	const char *folder; /* where it runs, and its home */
	const char *const *args;
	const char *input;	      /* a file there for its standard input; may be NULL */
	const char *const *variables; /* more for its environment, as NAME=VALUE; may be NULL */
	const char *const *command;   /* what comes before @args, if that is not just perf */
	size_t max_bytes;	      /* of its output; 0: the usual limit */
	const struct child_consumer *consumer;
	bool hide_kallsyms, needs_kallsyms;
	bool records;		   /* although @args do not start with "record" */
	bool sets_all_breakpoints; /* on all CPUs */
	struct guest_log
		*guest_log; /* in a guest: set by the call; if NULL, its files are dropped */
};

/* Adds the words that start perf. */
void perf_add_command(const struct perf *perf, GStrvBuilder *words);

/*
 * Also appends the command to @log. Fails if perf cannot be started, or if the machine has kept it
 * short of something, since how it ended then says nothing about it.
 */
struct child *perf_run(const struct perf *perf, const struct perf_call *call, GString *log,
		       GError **error);

/* The same for a question that belongs to no case, and so has neither a folder nor a log. */
struct child *perf_ask(const struct perf *perf, const char *const *args,
		       const char *const *variables, GError **error);

typedef struct perf Perf;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Perf, perf_free)
