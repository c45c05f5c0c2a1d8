/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "reports/results.h"

/* A --known file: one case name or pattern a line, for cases that a patch changes on purpose. */

/* The patterns. Fails on one that matches none of @cases, since that is a slip of the pen. */
GPtrArray *known_load(const char *path, const GPtrArray *cases, GError **error);

/* For a listed case, makes a failure an xfail and a pass an xpass. @known may be NULL. */
void known_apply(const GPtrArray *known, struct result *result);
