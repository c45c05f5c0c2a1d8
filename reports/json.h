/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "reports/results.h"

/* results.json; docs/results.schema.json describes it. */

#define RESULTS_FILE "results.json"
#define RESULTS_FORMAT 1

char *json_render(const struct results *results);

/* Reads the file at @path, or the one in that folder. */
struct results *json_read_results(const char *path, GError **error);

/* Whether the file is perfvet's results, of whatever format. */
bool json_holds_results(const char *path);
