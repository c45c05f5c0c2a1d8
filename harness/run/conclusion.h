/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "harness/command.h"
#include "reports/results.h"

/* What `run` and `report` both end with: the files, and the exit status. */

/*
 * Writes report.html into @out, and for just one of @runs, results.json and junit.xml too. Each is
 * replaced atomically. A report's name that something else has taken is left alone, with a warning.
 */
bool conclusion_write(const char *out, const GPtrArray *runs, GError **error);

/* Sets @error if that is for lack of one of the @required sources. */
enum status conclusion_status(const struct results *results, char *const *required, GError **error);
