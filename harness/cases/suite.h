/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "harness/cases/case.h"

#include "harness/cases/golden.h"
#include "src/model/image.h"

/* All cases, with their golden files. */
struct suite {
	GPtrArray *cases;
	guint64 declared,
		text_bytes; /* how many the files ask for, and about how much text those hold */
	struct goldens *goldens;
};

/*
 * Loads perfvet's own golden/ and each of @folders, which have the same layout: "cases/TOPIC.yaml"
 * and "expected/". With @update, golden files may be missing or malformed.
 */
struct suite *suite_load(char *const *folders, bool update, GError **error);
void suite_free(struct suite *suite);

struct selection {
	char *const *patterns; /* none stands for all */
	bool full; /* otherwise a case outside the default suite must be named exactly */
	/* Only the vm cases for a kernel of this. If NULL, a pattern gets those only by naming
	 * "vm-". */
	const enum arch *guest;
};

/* Whether @pattern, in place of those of @selection, selects the case. */
bool suite_selects(const char *pattern, const struct test_case *c, struct selection selection);

/* Fails if a pattern matches nothing. */
GPtrArray *suite_select(const struct suite *suite, struct selection selection, GError **error);

typedef struct suite Suite;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Suite, suite_free)
