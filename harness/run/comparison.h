/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "harness/run/expected.h"
#include "harness/run/judge.h"

/* A fault alone: the two streams differ in nothing else. */
struct sides {
	GArray *right, *wrong;
	GPtrArray *defects; /* that it consists of; NULL if it is no known one */
};

/* The truth, perf and the reference side by side, for one check of one recording. */
struct comparison {
	const struct judge *judge;
	const struct check *check;
	struct check_context context;
	GPtrArray *possible; /* the defects of perf's version, and those that the user allows */
	GArray *right;	     /* the truth; NULL if the rules fail, or expect nothing */
	GArray *got;	     /* from perf, or from the reference if the check does not ask perf */
	struct match match;  /* of @got, without the rules that @context waives */
	struct audit audit;  /* of the reference */
	struct sides sides;  /* see comparison_find_sides() */
};

struct comparison *comparison_new(const struct judge *judge, const struct test_case *c,
				  const struct recording *recording, const struct check *check);
void comparison_free(struct comparison *comparison);

/* Asks all three, and compares under every rule. */
bool comparison_make(struct comparison *comparison, const struct expectation *expectation,
		     GError **error);

/*
 * Whether @defect makes a difference here. If so, sets @sides to what a perf prints without it and
 * with it. This needs no comparison_make().
 */
bool comparison_predict(struct comparison *comparison, const struct defect *defect);

/* Compares anew, with none of the @strict defects as an excuse, and sets @sides if perf has any. */
bool comparison_single_out(struct comparison *comparison, const GPtrArray *strict);

/* Sets @sides to the expected stream and perf's, unless it is set. */
void comparison_find_sides(struct comparison *comparison);

/* The version of what could have @defect: the kernel, the perf that has recorded, or the one that
 * reads. */
struct version comparison_version(const struct comparison *comparison, const struct defect *defect);

/* Compares anew, without the @waived rules, and says whether that matches. */
bool comparison_waive(struct comparison *comparison, unsigned int waived);

/* The pinned rules that do not hold, where all that is specified does. */
unsigned int comparison_broken_rules(const struct comparison *comparison);

/* The defects, outside the range of perf's version, that give just this output; or NULL. */
GPtrArray *comparison_unexpected_defects(const struct comparison *comparison);

typedef struct comparison Comparison;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)
