// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/pt_route.h"

#include "tests/test.h"

#define PSB(at)                            \
	{                                  \
		NOTE_PSB, .position = (at) \
	}
#define CUT(at, start)                              \
	{                                           \
		NOTE_CUT, (start), .position = (at) \
	}

/* Each stretch as the positions of its first and its last note. */
static void assert_stretches(const struct pt_note *notes, guint count, const char *wanted)
{
	g_autoptr(GArray) all =
		g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(*notes)), notes, count);
	g_autoptr(GArray) stretches = pt_stretches(&(struct pt_buffer){ all }, true);
	g_autoptr(GString) text = g_string_new(NULL);

	array_for_each(const struct pt_stretch, stretch, stretches)
		g_string_append_printf(text, "[%d-%d]", (int)stretch->first->position,
				       (int)stretch->end[-1].position);
	assert_string_equal(text->str, wanted);
}

static void a_window_with_the_last_psb_of_the_one_before_goes_on_from_it(void **state)
{
	assert_stretches((struct pt_note[]){ PSB(0), PSB(50), CUT(100, 0), CUT(150, 50) }, 4,
			 "[0-150]");
}

static void a_window_that_overlaps_by_less_begins_at_its_own_psb(void **state)
{
	assert_stretches((struct pt_note[]){ PSB(0), PSB(50), CUT(100, 0), PSB(120), CUT(151, 51) },
			 5, "[0-100][120-151]");
}

static void a_window_without_a_psb_gives_nothing(void **state)
{
	assert_stretches(
		(struct pt_note[]){ PSB(0), CUT(200, 100), PSB(250), CUT(300, 200), CUT(400, 300) },
		5, "[250-300]");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_window_with_the_last_psb_of_the_one_before_goes_on_from_it),
		cmocka_unit_test(a_window_that_overlaps_by_less_begins_at_its_own_psb),
		cmocka_unit_test(a_window_without_a_psb_gives_nothing),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
