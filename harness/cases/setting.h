/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A key that a case may set. Each source and check has a table of them, ended by a NULL name. */
struct setting {
	const char *name;
	const char *fallback; /* NULL: the case must set it */
	/* At most one of these three says what the value may be. */
	const char *choices; /* such as "thread|cpu" */
	unsigned int min, max;
	bool (*check)(const char *value, GError **error);
	bool adds_up; /* values from several places are joined with blanks, not replaced */
};

#define YES_OR_NO "yes|no"

bool setting_accepts(const struct setting *setting, const char *value, GError **error);
