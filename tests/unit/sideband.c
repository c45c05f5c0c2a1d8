// SPDX-License-Identifier: GPL-2.0-only
/* Mappings that change, and forks. */
#include "decoders/file/sideband.h"

#include "tests/draft.h"

#define PARENT 10
#define CHILD 11
#define PAIR(low, high) ((uint64_t)(high) << 32 | (low))
#define PARENT_TASK PAIR(PARENT, PARENT)

static void add_mapping(uint64_t time, uint64_t start, uint64_t size, uint8_t name)
{
	add(MMAP, 0, PARENT_TASK, start, size, 0, name, PARENT_TASK, time, 0);
}

/* The parent maps a, and b into the middle of that, forks, and then maps c over a. The child maps
 * d. */
static struct sideband *read_recording(void)
{
	add_mapping(400, 0x1000, 0x3000, 'c');
	add_mapping(100, 0x1000, 0x3000, 'a');
	add_mapping(200, 0x2000, 0x1000, 'b');
	add(FORK, 0, PAIR(CHILD, PARENT), PAIR(CHILD, PARENT), 300, PARENT_TASK, 300, 0);
	add(MMAP, 0, PAIR(CHILD, CHILD), 0x8000, 0x1000, 0, 'd', PAIR(CHILD, CHILD), 600, 0);
	return sideband_read(file_checks_of(as_pipe(), NULL)->data, NULL);
}

static const char *place(const struct sideband *sideband, uint32_t pid, uint64_t time, uint64_t ip)
{
	g_autofree char *text = NULL;
	struct region region;

	if (!sideband_region(sideband, pid, time, ip, &region))
		return "none";
	text = g_strdup_printf("%s+%lx at %lx for %lx", region.path, region.offset, region.start,
			       region.size);
	return g_intern_string(text);
}

static void code_is_that_of_the_time_and_the_process(void **state)
{
	g_autoptr(Sideband) sideband = read_recording();

	assert_string_equal(place(sideband, PARENT, 150, 0x2000), "a+0 at 1000 for 3000");
	assert_string_equal(place(sideband, PARENT, 250, 0x2000), "b+0 at 2000 for 1000");
	assert_string_equal(place(sideband, PARENT, 250, 0x3000), "a+2000 at 3000 for 1000");
	assert_string_equal(place(sideband, PARENT, 500, 0x2000), "c+0 at 1000 for 3000");
	assert_string_equal(place(sideband, CHILD, 500, 0x1000), "a+0 at 1000 for 1000");
	assert_string_equal(place(sideband, PARENT, 50, 0x1000), "a+0 at 1000 for 3000");
	assert_string_equal(place(sideband, PARENT, 500, 0x4000), "none");
	assert_string_equal(place(sideband, CHILD, 250, 0x8000), "d+0 at 8000 for 1000");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		draft_test(code_is_that_of_the_time_and_the_process),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
