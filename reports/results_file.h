/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "reports/results.h"

/* results.json; docs/results.schema.json describes it. */

#define RESULTS_FILE "results.json"
#define RESULTS_FORMAT 1

char *results_file_render(const struct results *results);

/* Reads the file at @path, or the one in that folder. */
struct results *results_file_read(const char *path, GError **error);

/* Whether the file holds perfvet's results, of whatever format. */
bool results_file_is_ours(const char *path);
