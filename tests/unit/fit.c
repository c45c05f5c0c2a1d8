// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/fit.h"

#include "src/model/perf_format.h"
#include "tests/test.h"

#define SYSCALL (FLAG_BRANCH | FLAG_CALL | FLAG_SYSCALL)
#define UNFLAGGED QUIRK_BIT(QUIRK_ETM_RECORD_END_UNFLAGGED)
#define BAD_TARGET QUIRK_BIT(QUIRK_ETM_RECORD_END_BAD_TARGET)
#define LAST_LOST QUIRK_BIT(QUIRK_ETM_LAST_BRANCH_LOST)

/* A system call that ends an AUX record. */
static const struct decoded last_exception = {
	.kind = EVENT_BRANCH,
	.flags = SYSCALL | FLAG_TRACE_END,
	.traits = TRAIT_EXCEPTION | TRAIT_LAST,
	.ip = 0x1000,
};

static enum fit fit_of(const char *letters, bool timestamps, quirk_set known,
		       const struct decoded *sample, quirk_set *shown)
{
	struct itrace itrace;
	struct fit_rules rules = {
		.itrace = &itrace, .coresight = true, .timestamps = timestamps, .known = known
	};

	assert_true(itrace_parse(letters, &itrace, NULL));
	*shown = 0;
	return branch_fit(&rules, &last_exception, sample, shown);
}

static void a_sample_fits_by_no_more_defects_than_it_shows(void **state)
{
	static const struct {
		struct decoded sample;
		quirk_set needed;
	} rows[] = {
		{ { .flags = SYSCALL | FLAG_TRACE_END, .ip = 0x1000 }, 0 },
		{ { .flags = SYSCALL, .ip = 0x1000 }, UNFLAGGED },
		{ { .flags = SYSCALL, .ip = 0x1000, .addr = ETM_NO_ADDRESS },
		  UNFLAGGED | BAD_TARGET },
	};
	quirk_set shown;

	table_for_each(row, rows) {
		assert_int_equal(fit_of("b", true, UNFLAGGED | BAD_TARGET, &row->sample, &shown),
				 FIT_SAME);
		assert_true(shown == row->needed);
	}
}

static void a_defect_excuses_only_its_own_symptom(void **state)
{
	const struct decoded unflagged = { .flags = SYSCALL, .ip = 0x1000 };
	const struct decoded misled = { .flags = SYSCALL, .ip = 0x1000, .addr = ETM_NO_ADDRESS };
	const struct decoded misplaced = { .flags = SYSCALL, .ip = 0x1004 };
	quirk_set shown;

	assert_int_equal(fit_of("b", true, 0, &unflagged, &shown), FIT_WRONG);
	assert_int_equal(fit_of("b", false, UNFLAGGED, &unflagged, &shown), FIT_WRONG);
	assert_int_equal(fit_of("b", true, UNFLAGGED, &misled, &shown), FIT_WRONG);
	assert_int_equal(fit_of("b", true, UNFLAGGED, &misplaced, &shown), FIT_WRONG);
}

static void a_branch_may_be_missing_by_a_filter_or_a_defect(void **state)
{
	quirk_set shown;

	assert_int_equal(fit_of("b", true, 0, NULL, &shown), FIT_WRONG);
	assert_int_equal(fit_of("b", true, LAST_LOST, NULL, &shown), FIT_UNSHOWN);
	assert_true(shown == LAST_LOST);
	assert_int_equal(fit_of("r", true, LAST_LOST, NULL, &shown), FIT_UNSHOWN);
	assert_true(!shown);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_sample_fits_by_no_more_defects_than_it_shows),
		cmocka_unit_test(a_defect_excuses_only_its_own_symptom),
		cmocka_unit_test(a_branch_may_be_missing_by_a_filter_or_a_defect),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
