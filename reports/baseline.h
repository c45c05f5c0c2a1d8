/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "reports/results.h"

/* An earlier run, against which only what got worse counts. */
struct baseline;

/* @path is a results file, or a folder with one. */
struct baseline *baseline_load(const char *path, GError **error);
void baseline_free(struct baseline *baseline);

/* As results_describe(); NULL for no @baseline. */
const char *baseline_describe(const struct baseline *baseline);

/* Notes in @result how it has changed. Does nothing for no @baseline. */
void baseline_compare(const struct baseline *baseline, struct result *result);

typedef struct baseline Baseline;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Baseline, baseline_free)
