// SPDX-License-Identifier: GPL-2.0-only
#include "harness/cases/matrix.h"

unsigned int matrix_points(const struct matrix *matrix)
{
	guint64 points = 1;

	for (unsigned int axis = 0; axis < matrix->axes; axis++)
		points = MIN(points * matrix->sizes[axis], MATRIX_MAX_POINTS + 1);
	return (unsigned int)points;
}

unsigned int matrix_value(const struct matrix *matrix, unsigned int point, unsigned int axis)
{
	for (unsigned int later = axis + 1; later < matrix->axes; later++)
		point /= matrix->sizes[later];
	return point % matrix->sizes[axis];
}

/* How many of the point's pairs have not met yet. With @meet, they now have. */
static unsigned int new_pairs(const struct matrix *matrix, unsigned int point, bool *met, bool meet)
{
	unsigned int values[MATRIX_MAX_AXES], count = 0;

	for (unsigned int a = 0; a < matrix->axes; a++) {
		values[a] = matrix_value(matrix, point, a);
		for (unsigned int b = 0; b < a; b++, met += MATRIX_MAX_POINTS) {
			bool *pair = &met[values[a] * matrix->sizes[b] + values[b]];

			count += !*pair;
			*pair |= meet;
		}
	}
	return count;
}

bool *matrix_pairwise(const struct matrix *matrix)
{
	unsigned int points = matrix_points(matrix), most = matrix->axes * (matrix->axes - 1) / 2;
	g_autofree bool *met = g_new0(bool, (size_t)most *MATRIX_MAX_POINTS);
	bool *chosen = g_new0(bool, points);

	/* Greedily: first all points that bring the most new pairs, then those that bring one
	 * fewer. */
	for (unsigned int wanted = most; wanted; wanted--)
		for (unsigned int point = 0; point < points; point++)
			if (new_pairs(matrix, point, met, false) == wanted)
				chosen[point] = new_pairs(matrix, point, met, true);
	for (unsigned int point = 0; !most && point < points; point++)
		chosen[point] = true;
	return chosen;
}
