/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "harness/cases/case_settings.h"
#include "src/model/pinned.h"

/* One case: a point in the matrix of an entry in a case file. */

struct expectation {
	const struct check *check;
	char *golden_path; /* NULL if the check has no golden file */
	char *golden_section;
	char *text_path; /* in their place, for the check "text" */
};

struct test_case {
	char *name;
	char *about;
	char *place; /* "file:line" */
	const struct source *source;
	GHashTable *texts; /* by name, of each setting that its source and checks declare */
	struct case_settings settings;
	GArray *expectations;
	unsigned int pinned; /* the rules; 0: all that it expects is specified */
	bool by_default;     /* otherwise it runs under --full, or when named exactly */
	bool named;	     /* the command line has named it exactly */
};

struct test_case *case_new(void);
void case_free(struct test_case *c);

bool case_has_check(const struct test_case *c, const char *name);

/* Its settings that are not the defaults, as in "source: live, workload: rounds". */
char *case_describe_settings(const struct test_case *c);

/* Equal for cases that can share one recording. */
char *case_recording_key(const struct test_case *c);

typedef struct test_case TestCase;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestCase, case_free)
