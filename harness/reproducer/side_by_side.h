/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* How many lines are equal, from the start. */
guint lines_first_difference(const GPtrArray *right, const GPtrArray *wrong);

bool lines_are_equal(const GPtrArray *right, const GPtrArray *wrong);

/* The lines around that: in two columns, or where they are too long for it, as a diff. */
char *lines_side_by_side(const GPtrArray *right, const GPtrArray *wrong);
