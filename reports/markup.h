/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "reports/results.h"
#include "src/base/registry.h"

/* The reports that are XML or HTML. Each starts with MARKUP_STAMP, within its first two lines. */

#define MARKUP_STAMP "<!-- Written by perfvet. -->"

/* As g_string_append_printf(), with each argument escaped. */
void markup_add(GString *text, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* One that each run writes into its output folder. Each does REGISTER(markups, ...). */
struct markup {
	const char *file;
	bool has_columns; /* for several runs; otherwise it is written only for one */
	char *(*render)(const GPtrArray *runs);
};
