// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/defect.h"

#include "src/base/each.h"
#include "tests/test.h"

static void a_range_ends_before_the_release_that_is_fixed(void **state)
{
	static const struct {
		struct defect defect;
		const char *version;
		bool has_it;
	} rows[] = {
		{ { .since = "6.2", .fixed = "6.10" }, "6.1.187", false },
		{ { .since = "6.2", .fixed = "6.10" }, "6.2", true },
		{ { .since = "6.2", .fixed = "6.10" }, "6.9.12", true },
		{ { .since = "6.2", .fixed = "6.10" }, "6.10.0-3-generic", false },
		{ { .since = "6.2", .fixed = "6.10" }, "6.10.rc1", false },
		{ { .fixed = "7.3" }, "7.3.rc7.g1234abcd", false },
		{ { .fixed = "7.3-rc5" }, "7.3.rc4.g1234abcd", true },
		{ { .fixed = "7.3-rc5" }, "7.3.rc5", false },
		{ { .fixed = "7.3-rc5" }, "7.3.g1234abcd", false },
		{ { .fixed = "7.3-rc5" }, "7.2.9", true },
		{ { .since = "7.4" }, "7.3.rc7.g1234abcd", true },
		{ { .since = "6.2", .fixed = "6.10" }, "6.11.rc1.gabc", false },
		{ { .since = "6.2", .fixed = "6.10" }, "6.1.g1234", true },
		{ { .since = "6.2", .fixed = "6.10" }, "6.1.9.g1234", false },
		{ { .since = "6.2", .fixed = "6.10" }, "6.0.rc7.g1234", false },
		{ { .since = "7.0" }, "6.19.g1234", true },
		{ { .since = "6.2", .fixed = "6.10" }, "5.14.0-503.el9.x86_64", true },
		{ { .fixed = "5.10" }, "5.14.0-503.el9.x86_64", false },
		{ { .fixed = "6.10" }, "6.10.g1234", false },
		{ { .fixed = "6.10" }, "unknown", false },
		{ { .backports = "6.1.9 6.6.9" }, "6.6.9", false },
		{ { .backports = "6.1.9 6.6.9" }, "6.6.8", true },
		{ { .since = "6.2" }, "unknown", true },
		{ { 0 }, "2.6", true },
		{ { .fixed = "7.3", .backports = "6.12.50" }, "6.1.99", true },
		{ { .fixed = "7.3", .backports = "6.12.50" }, "6.12.49", true },
		{ { .fixed = "7.3", .backports = "6.12.50" }, "6.12.50", false },
		{ { .fixed = "7.3", .backports = "6.12.50" }, "6.12.100", false },
		{ { .fixed = "7.3", .backports = "6.12.50" }, "6.13.60", true },
		{ { .fixed = "7.3", .backports = "6.12.50" }, "7.3", false },
		{ { .backports = "6.12.50" }, "7.12.50", true },
	};

	table_for_each(row, rows) {

		struct version version;

		version_parse(row->version, &version);
		assert_int_equal(defect_is_in(&row->defect, version), row->has_it);
	}
}

static void each_defect_says_what_it_is(void **state)
{
	struct version version;

	assert_true(defects_all()->len > 60);
	ptr_array_for_each(const struct defect, defect, defects_all()) {
		assert_true(g_regex_match_simple("^[a-z0-9-]+$", defect->name, 0, 0));
		assert_true(defect->summary && defect->trigger && defect->wrong && defect->seen_in);
		assert_true(defect->right && defect->reason && defect->cause);
		assert_true(defect->fix || defect->fixed || defect->area == AREA_KERNEL);
		assert_true(!defect->since || version_parse(defect->since, &version));
		assert_true(!defect->fixed || version_parse(defect->fixed, &version));
		assert_true(!defect->backports || version_parse(defect->backports, &version));
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_range_ends_before_the_release_that_is_fixed),
		cmocka_unit_test(each_defect_says_what_it_is),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
