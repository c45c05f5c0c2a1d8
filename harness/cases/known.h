/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "reports/results.h"
#include "src/model/defect.h"

/*
 * A --known file: what a patch changes on purpose. A line has a case's name or a pattern,
 * "waive RULE" for a pinned rule, or "allow DEFECT" for a defect that perf's version should not
 * have. After "perf PATTERN", the lines hold only for a perf whose version matches.
 */
#define KNOWN_PERF "perf"
#define KNOWN_WAIVE "waive"
#define KNOWN_ALLOW "allow"

struct known {
	GPtrArray *patterns;
	unsigned int waived,
		needed;	    /* rules: those that it waives, and those that a case has broken */
	GPtrArray *allowed; /* defects */
	const char *digest; /* of its lines; interned, and NULL if there is no file */
};

/* The same in a folder of cases, where it needs no option. */
#define KNOWN_IN_FOLDER "expected/failures"

/*
 * Reads the file at @path, which may be NULL, and that of each of the @folders that has one, for a
 * perf of @version. Fails on a pattern that matches none of @cases, since that is a slip of the
 * pen.
 */
struct known *known_load(const char *path, char *const *folders, const GPtrArray *cases,
			 const char *version, GError **error);
void known_free(struct known *known);

/* Those of the @broken rules that are waived. Any thread may call it; @known may be NULL. */
unsigned int known_use_waivers(struct known *known, unsigned int broken);

/* Adds to the note of @results the waivers that none of its cases needed. @known may be NULL. */
void known_note_unneeded(const struct known *known, struct results *results);

/* For a listed case, makes wrong output an xfail. A crash or a hang stays. @known may be NULL. */
void known_excuse(const struct known *known, struct result *result);

/* For a listed case, makes a pass an xpass. */
void known_note_pass(const struct known *known, struct result *result);

typedef struct known Known;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Known, known_free)
