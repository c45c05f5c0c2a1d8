// SPDX-License-Identifier: GPL-2.0-only
#include "harness/cases/matrix.h"

#include "tests/test.h"

static unsigned int count_chosen(const struct matrix *matrix)
{
	g_autofree bool *chosen = matrix_pairwise(matrix);
	unsigned int count = 0;

	for (unsigned int point = 0; point < matrix_points(matrix); point++)
		count += chosen[point];
	return count;
}

static void the_last_axis_changes_fastest(void **state)
{
	struct matrix matrix = { 3, { 2, 3, 4 } };

	assert_int_equal(matrix_points(&matrix), 24);
	assert_int_equal(matrix_value(&matrix, 21, 0), 1);
	assert_int_equal(matrix_value(&matrix, 21, 1), 2);
	assert_int_equal(matrix_value(&matrix, 21, 2), 1);
}

static void too_many_points_do_not_wrap_round(void **state)
{
	assert_true(matrix_points(&(struct matrix){ 4, { 65536, 65536, 65536, 65536 } }) >
		    MATRIX_MAX_POINTS);
}

static void up_to_two_axes_need_every_point(void **state)
{
	assert_int_equal(count_chosen(&(struct matrix){ 0 }), 1);
	assert_int_equal(count_chosen(&(struct matrix){ 1, { 5 } }), 5);
	assert_int_equal(count_chosen(&(struct matrix){ 2, { 3, 4 } }), 12);
}

static void more_axes_need_few(void **state)
{
	assert_int_equal(count_chosen(&(struct matrix){ 3, { 2, 2, 2 } }), 4);
	assert_in_range(count_chosen(&(struct matrix){ 4, { 3, 3, 3, 3 } }), 9, 18);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_last_axis_changes_fastest),
		cmocka_unit_test(too_many_points_do_not_wrap_round),
		cmocka_unit_test(up_to_two_axes_need_every_point),
		cmocka_unit_test(more_axes_need_few),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
