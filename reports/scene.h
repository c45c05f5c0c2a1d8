/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* What a report can show of a failure without its files. */

enum moment_kind {
	MOMENT_RATIO, /* the CPU really took on @ratio */
	MOMENT_CBR,   /* perf has a cbr sample of it */
	MOMENT_IN,
	MOMENT_OUT,
	MOMENT_DIFFERENCE,
	MOMENT_KINDS
};

struct moment {
	enum moment_kind kind;
	gint64 time; /* in nanoseconds */
	int cpu;     /* -1 if it is not known */
	int ratio;
};

struct scene {
	/* The events around the first difference, which is row @first, indented by their calls. */
	GPtrArray *expected, *actual;
	int first;
	GArray *moments; /* in order of time */
};

struct scene *scene_new(void);
void scene_free(struct scene *scene);

const char *moment_name(enum moment_kind kind);
