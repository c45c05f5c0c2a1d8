/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "harness/run/comparison.h"

/* What else is known of a recording can move the blame for a failure away from perf's decoder. */

/* No decoder can be blamed for what it makes of a file that contradicts itself. */
void blame_flaws(const struct recording *recording, struct result *result);

/* Nor for a trace whose clock, for one, is not sound. */
void blame_troubles(const struct comparison *comparison, struct result *result);

/*
 * What perf record has asked for, or has noted in the header, can be the cause of all else. If so,
 * the comparison that shows it becomes that of @outcome.
 */
void blame_recorder(const struct judge *judge, struct case_outcome *outcome);

/* Keeps what a guest's kernel has said during the recording, or else as it booted. */
void blame_quote_console(const struct recording *recording, struct result *result);
