/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "harness/cases/case.h"
#include "harness/cases/setting.h"
#include "harness/perf.h"
#include "harness/recording/cache.h"
#include "harness/recording/recording.h"
#include "src/base/registry.h"

/* What a source knows of its recordings, and so which checks can judge them. */
enum truth {
	TRUTH_ACCOUNT,
	TRUTH_RUN,
	TRUTH_CAPTURE,
	TRUTH_TAPE,
	TRUTH_SAMPLES,
	TRUTH_NONE,
};

struct guest_board;
struct kit;

/* What all recordings of a run are made with. */
struct run_env {
	const struct perf *perf;
	const struct kit *kit; /* NULL: this machine */
	struct cache *cache;
	const struct guest_board *guest; /* with --kernel */
};

/* A way to make a perf.data. Each has a file in sources/, which does REGISTER(sources, ...).
 * Reports know a source by its name alone: one that starts with "sim-", "vpmu-" or "vm-" is no
 * hardware.
 */
struct source {
	const char *name;
	int rank; /* its place in lists */
	enum truth truth;
	const struct protocol *protocol; /* of its recordings' trace, or NULL */
	bool mocked;			 /* perf records on the virtual PMU */
	bool in_guest;			 /* perf records on the kernel under test */
	bool simulated; /* perfvet writes the file itself, so a wrong one is its own fault */
	bool slow;	/* its cases run only under --full */
	const struct source *guest_twin; /* runs each of its cases in a guest too; or NULL */
	const char *needs;
	const char *workloads; /* the kind that a team may add for it; or NULL */
	/* Tables of all that shapes a recording, ended by NULL. */
	const struct setting *const *settings;
	/* Derives the settings that follow from others, and fails if they conflict. May be NULL. */
	bool (*complete)(struct test_case *c, GError **error);
	/* What the case needs beyond @needs and lacks, and how to get it; or NULL. */
	char *(*lack)(const struct test_case *c, const struct run_env *env);

	/* Fails if perfvet cannot do its part. If perf cannot, it sets the recording's @failure. */
	bool (*record)(const struct test_case *c, const struct run_env *env,
		       struct recording *recording, GError **error);
};

GPtrArray *sources_list(void);

/* NULL, and an error that lists the sources, if there is none of that name. */
const struct source *source_named(const char *name, GError **error);
