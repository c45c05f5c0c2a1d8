// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/itrace.h"

#include "tests/test.h"

static struct itrace parse(const char *text)
{
	struct itrace itrace;

	assert_true(itrace_parse(text, &itrace, NULL));
	return itrace;
}

static void periods_have_units(void **state)
{
	static const struct {
		const char *text;
		uint64_t period;
		enum period_unit unit;
	} rows[] = {
		{ "i", 100000, PERIOD_NANOSECONDS },  { "i7i", 7, PERIOD_INSTRUCTIONS },
		{ "i40t", 40, PERIOD_TICKS },	      { "i0ns", 0, PERIOD_NANOSECONDS },
		{ "i3us", 3000, PERIOD_NANOSECONDS }, { "i2ms", 2000000, PERIOD_NANOSECONDS },
	};

	table_for_each(row, rows) {
		struct itrace itrace = parse(row->text);

		assert_true(itrace.instructions);
		assert_int_equal(itrace.period, row->period);
		assert_int_equal(itrace.unit, row->unit);
	}
}

static void letters_follow_numbers(void **state)
{
	struct itrace all = parse("i10is25bpeZ"), one = parse("b");

	assert_int_equal(all.skip, 25);
	assert_true(all.branches && all.power && all.errors && all.timeless);
	assert_false(one.instructions || one.power || one.errors || one.timeless || one.skip);
}

static void stacks_have_sizes(void **state)
{
	struct itrace usual = parse("igl"), given = parse("ig3l1024qq");
	GError *error = NULL;

	assert_int_equal(usual.chain_size, 16);
	assert_int_equal(usual.branch_stack_size, 64);
	assert_int_equal(given.chain_size, 3);
	assert_int_equal(given.branch_stack_size, 1024);
	assert_int_equal(given.quick, 2);
	assert_refused(itrace_parse("ig0", &usual, &error), "from 1 to 1024");
	assert_refused(itrace_parse("il1025", &usual, &error), "from 1 to 1024");
}

static void flags_belong_to_their_letter(void **state)
{
	struct itrace overflows = parse("i 3 i, e - o b"), losses = parse("e+o-l"),
		      log = parse("d-o-le");

	assert_true(overflows.hides_overflows && !overflows.hides_losses && overflows.branches);
	assert_int_equal(overflows.period, 3);
	assert_true(losses.hides_losses && !losses.hides_overflows &&
		    itrace_has_only(&losses, "e"));
	assert_false(log.hides_overflows || log.hides_losses || itrace_has_any(&log, "ol"));
}

static void c_and_r_filter_branches(void **state)
{
	static const struct {
		uint64_t flags;
		bool by_c, by_r;
	} rows[] = {
		{ FLAG_CALL, true, false },
		{ FLAG_ASYNC, true, false },
		{ FLAG_TRACE_END, true, false },
		{ FLAG_RETURN, false, true },
		{ FLAG_TRACE_BEGIN, false, true },
		{ FLAG_CONDITIONAL, false, false },
		{ 0, false, false },
	};
	struct itrace b = parse("b"), c = parse("c"), r = parse("r"), cr = parse("cr"),
		      bc = parse("bc"), p = parse("p");

	table_for_each(row, rows) {
		uint64_t flags = FLAG_BRANCH | row->flags;

		assert_true(itrace_keeps_branch(&b, flags));
		assert_false(itrace_keeps_branch(&p, flags));
		assert_int_equal(itrace_keeps_branch(&c, flags), row->by_c);
		assert_int_equal(itrace_keeps_branch(&bc, flags), row->by_c);
		assert_int_equal(itrace_keeps_branch(&r, flags), row->by_r);
		assert_int_equal(itrace_keeps_branch(&cr, flags), row->by_c || row->by_r);
	}
}

static void what_has_no_rule_is_refused(void **state)
{
	GError *error = NULL;
	struct itrace itrace;

	assert_refused(itrace_parse("b?", &itrace, &error), "no rule for '?'");
	assert_refused(itrace_parse("bs", &itrace, &error), "'s' needs the number");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(periods_have_units),
		cmocka_unit_test(letters_follow_numbers),
		cmocka_unit_test(stacks_have_sizes),
		cmocka_unit_test(flags_belong_to_their_letter),
		cmocka_unit_test(c_and_r_filter_branches),
		cmocka_unit_test(what_has_no_rule_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
