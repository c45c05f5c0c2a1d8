// SPDX-License-Identifier: GPL-2.0-only
/* A temporary or output folder that is missing, full, or allows no programs. */
#include "tests/e2e/launcher.h"

#define PIPED_CASE "sample-count.live.rounds-store-pipe"
#define FILL "cat /dev/zero >\"$TMPDIR/ballast\" 2>/dev/null"

static void an_unusable_temporary_folder_is_refused(void **state)
{
	static const char *const rows[][2] = {
		{ "env TMPDIR=none", "none: cannot keep temporary files there: No such file" },
		{ MOUNTED("tmp", "ro"), "tmp: cannot keep temporary files there: Read-only" },
		{ MOUNTED("tmp", "size=64k"), "tmp: the disk is all but full" },
		{ MOUNTED("tmp", "nr_inodes=9"), "tmp: the disk is all but full" },
	};

	table_for_each(row, rows) {
		assert_ends(launch((*row)[0], "run " SIM_CASE), 99);
		assert_contains(scratch_read("stderr"), (*row)[1]);
		assert_string_equal(scratch_read("stdout"), "");
	}
}

static void under_noexec_only_the_tape_skips(void **state)
{
	skip_unless_recording();
	assert_ends(launch(MOUNTED("tmp", "noexec"), RUN_EACH_SOURCE), 0);
	assert_case(SIM_CASE, "pass", "");
	assert_case(LIVE_CASE, "pass", "");
	assert_case(MOCK_CASE, "pass", "");
	assert_case(TAPE_CASE, "skip", "(it is mounted noexec): set TMPDIR");
}

static void a_disk_that_fills_midway_is_not_perfs_fault(void **state)
{
	skip_unless_live();
	write_wrapper("[ $1 != record ] || " FILL "; exec perf \"$@\"");
	assert_ends(launch(MOUNTED("tmp", "size=8m"), "run --perf ./perf " LIVE_CASE), 99);
	assert_case(LIVE_CASE, "error", "the disk is all but full");
}

static void nor_is_one_that_has_room_again_afterwards(void **state)
{
	skip_unless_recording();
	write_wrapper("[ $1 = record ] || exec perf \"$@\"; " FILL
		      "; perf \"$@\"; status=$?; rm \"$TMPDIR/ballast\"; exit $status");
	assert_ends(launch(MOUNTED("tmp", "size=8m"),
			   "run --jobs 1 --perf ./perf " PIPED_CASE " " TAPE_CASE),
		    99);
	assert_case(PIPED_CASE, "error", "account: No space left on device");
	assert_case(TAPE_CASE, "error", "perf ran out of disk space");
}

static void a_full_output_folder_is_an_error(void **state)
{
	assert_int_equal(mkdir("out", 0777), 0);
	assert_ends(launch(MOUNTED("out", "size=4k"), "run --perf stand-ins/silent " SIM_CASE), 99);
	assert_contains(scratch_read("stdout"), "its files could not be kept");
	assert_contains(scratch_read("stderr"), "No space left on device");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		e2e_test(an_unusable_temporary_folder_is_refused),
		e2e_test(under_noexec_only_the_tape_skips),
		e2e_test(a_disk_that_fills_midway_is_not_perfs_fault),
		e2e_test(nor_is_one_that_has_room_again_afterwards),
		e2e_test(a_full_output_folder_is_an_error),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
