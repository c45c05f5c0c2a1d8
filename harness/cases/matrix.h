/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The points of a matrix, numbered so that the last axis changes fastest. */

#define MATRIX_MAX_AXES 8
#define MATRIX_MAX_POINTS 4096

struct matrix {
	unsigned int axes;
	unsigned int sizes[MATRIX_MAX_AXES];
};

/* More than MATRIX_MAX_POINTS if there are too many, by however much. */
unsigned int matrix_points(const struct matrix *matrix);

/* Which value of @axis @point has. */
unsigned int matrix_value(const struct matrix *matrix, unsigned int point, unsigned int axis);

/*
 * A flag for each point, set for a few of them among which every value of every axis meets every
 * value of every other. The choice depends on the sizes alone.
 */
bool *matrix_pairwise(const struct matrix *matrix);
