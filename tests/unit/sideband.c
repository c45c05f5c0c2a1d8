// SPDX-License-Identifier: GPL-2.0-only
/* Mappings that change, forks, and files that are found by their build ids. */

#include "decoders/code/binaries.h"
#include "tests/scratch.h"

#define PARENT 10
#define CHILD 11

struct sample_id {
	uint32_t pid, tid;
	uint64_t time;
};

static void add_record(GByteArray *file, uint32_t type, const void *body, size_t size)
{
	struct perf_event_header header = { type, 0, (uint16_t)(sizeof(header) + size) };

	g_byte_array_append(g_byte_array_append(file, (const void *)&header, sizeof(header)), body,
			    (guint)size);
}

static void add_mapping(GByteArray *file, uint32_t pid, uint64_t time, uint64_t start,
			uint64_t size, char name)
{
	struct {
		uint32_t pid, tid;
		uint64_t start, size, offset;
		char path[8];
		struct sample_id id;
	} body = { pid, pid, start, size, 0, { name }, { pid, pid, time } };

	add_record(file, PERF_RECORD_MMAP, &body, sizeof(body));
}

/* The parent maps a, and b into the middle of that, forks, and then maps c over a. */
static struct perf_data *make_recording(void)
{
	struct perf_event_attr attr = { .size = sizeof(attr),
					.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME,
					.sample_id_all = 1 };
	const struct {
		uint32_t tasks[4];
		uint64_t time;
		struct sample_id id;
	} fork = { { CHILD, PARENT, CHILD, PARENT }, 300, { PARENT, PARENT, 300 } };
	GByteArray *file = g_byte_array_new();
	g_autoptr(GBytes) bytes = NULL;

	g_byte_array_append(file,
			    (const void *)(uint64_t[]){ PERF_FILE_MAGIC, PERF_PIPE_HEADER_SIZE },
			    PERF_PIPE_HEADER_SIZE);
	add_record(file, PERF_RECORD_HEADER_ATTR, &attr, sizeof(attr));
	add_mapping(file, PARENT, 400, 0x1000, 0x3000, 'c');
	add_mapping(file, PARENT, 100, 0x1000, 0x3000, 'a');
	add_mapping(file, PARENT, 200, 0x2000, 0x1000, 'b');
	add_record(file, PERF_RECORD_FORK, &fork, sizeof(fork));
	bytes = g_byte_array_free_to_bytes(file);
	return perf_data_salvage_bytes("pipe", bytes, NULL);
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
	g_autoptr(PerfData) data = make_recording();
	g_autoptr(Sideband) sideband = sideband_read(data, NULL);

	assert_string_equal(place(sideband, PARENT, 150, 0x2000), "a+0 at 1000 for 3000");
	assert_string_equal(place(sideband, PARENT, 250, 0x2000), "b+0 at 2000 for 1000");
	assert_string_equal(place(sideband, PARENT, 250, 0x3000), "a+2000 at 3000 for 1000");
	assert_string_equal(place(sideband, PARENT, 500, 0x2000), "c+0 at 1000 for 3000");
	assert_string_equal(place(sideband, CHILD, 500, 0x1000), "a+0 at 1000 for 1000");
	assert_string_equal(place(sideband, PARENT, 50, 0x1000), "a+0 at 1000 for 3000");
	assert_string_equal(place(sideband, PARENT, 500, 0x4000), "none");
}

static void a_file_must_have_the_recorded_build_id(void **state)
{
	const char *const link =
		"sh -c 'mkdir -p root/.debug/.build-id/ab/cdef01 && echo \"int f;\" >f.c && "
		"cc -shared -Wl,--build-id=0xabcdef01 -o root/.debug/.build-id/ab/cdef01/elf f.c && "
		"cc -shared -Wl,--build-id=0x12345678 -o root/lib f.c'";
	g_autoptr(PerfData) data = make_recording();
	struct binaries *binaries = binaries_new(data, "root");

	assert_true(g_spawn_command_line_sync(link, NULL, NULL, NULL, NULL));
	assert_string_equal(
		binaries_find(binaries, &(struct region){ .path = "lib", "123456780000" })->path,
		"root/lib");
	assert_contains(
		binaries_find(binaries, &(struct region){ .path = "lib", "abcdef01" })->path,
		"/ab/cdef01/elf");
	assert_string_equal(
		binaries_find(binaries, &(struct region){ .path = "lib", "9999" })->lack,
		"no code for lib (build id 9999): the file here has another build id");
	assert_null(binaries_find(binaries, &(struct region){ .path = "[vdso]" })->bytes);
	binaries_free(binaries);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(code_is_that_of_the_time_and_the_process),
		scratch_test(a_file_must_have_the_recorded_build_id),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
