// SPDX-License-Identifier: GPL-2.0-only
#include "harness/cases/matrix.h"
#include "tests/seeds.h"

#define MOST_AXES 6
#define MOST_VALUES 4

static unsigned int pairs_met(const struct matrix *matrix, const bool *chosen, unsigned int a,
			      unsigned int b)
{
	unsigned int met = 0;

	for (unsigned int point = 0; point < matrix_points(matrix); point++)
		if (chosen[point])
			met |= 1U << (matrix_value(matrix, point, a) * MOST_VALUES +
				      matrix_value(matrix, point, b));
	return (unsigned int)__builtin_popcount(met);
}

static char *covers_all_pairs(GRand *random, const void *data)
{
	struct matrix matrix = { .axes = draw(random, 2, MOST_AXES) };
	g_autofree bool *chosen = NULL;

	for (unsigned int axis = 0; axis < matrix.axes; axis++)
		matrix.sizes[axis] = draw(random, 1, MOST_VALUES);
	chosen = matrix_pairwise(&matrix);
	for (unsigned int a = 0; a < matrix.axes; a++)
		for (unsigned int b = 0; b < a; b++)
			if (pairs_met(&matrix, chosen, a, b) != matrix.sizes[a] * matrix.sizes[b])
				return g_strdup_printf("values of axes %u and %u never meet", b, a);
	return NULL;
}

static void every_value_meets_every_value_of_another_axis(void **state)
{
	assert_for_seeds(300, covers_all_pairs, NULL);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_value_meets_every_value_of_another_axis),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
