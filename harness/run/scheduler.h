/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "harness/need.h"
#include "harness/run/judge.h"
#include "reports/baseline.h"

/* Runs cases on several threads, and makes each recording once for all the cases that share it. */
struct schedule {
	GPtrArray *cases;
	const struct run_env *env;
	const struct judge *judge;
	struct needs *needs;

	const struct baseline *baseline;
	const char *out;
	unsigned int jobs;
	unsigned int repeat; /* each time after the first has a recording of its own */
	bool fail_fast;
	const struct results *results; /* of the run as a whole */

	/* Called on the caller's thread, in the order of @cases. It takes over the result. */
	void (*deliver)(struct result *result, void *data);
	void *data;
	/* If set, nothing is judged: a case passes if one of these defects would make a difference
	 * to it, and skips otherwise. */
	const GPtrArray *concerning;
};

/* Sets @stopped to why some cases were left out, or NULL. Fails only if it cannot start. */
bool schedule_run(const struct schedule *schedule, const char **stopped, GError **error);
