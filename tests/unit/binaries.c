// SPDX-License-Identifier: GPL-2.0-only
/* A mapping's code is found by its path or its build id, and never taken from another build. */
#include "decoders/code/binaries.h"

#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include "decoders/code/elf_file.h"
#include "tests/draft.h"
#include "tests/scratch.h"

#define binaries_test(test) cmocka_unit_test_setup_teardown(test, enter, leave)

static struct binaries *binaries;

static int enter(void **state)
{
	start_draft(state);
	add_samples();
	return scratch_enter(state);
}

static int leave(void **state)
{
	g_clear_pointer(&binaries, binaries_free);
	return drop_draft(state) ?: scratch_leave(state);
}

static void set_string(unsigned int feature, const char *text)
{
	uint32_t size = (uint32_t)strlen(text) + 1;

	set_feature_bytes(feature, &size, sizeof(size));
	append(draft.features[feature], text, size);
}

/* For the draft as it is now, with "root" as --symfs. Valid until the next call. */
static const struct binary *find(const char *path, const char *build_id)
{
	g_clear_pointer(&binaries, binaries_free);
	binaries = binaries_new(file_checks_of(as_file(), NULL)->data, "root");
	return binaries_find(binaries, &(struct region){ .path = path, build_id });
}

static void a_file_must_have_the_recorded_build_id(void **state)
{
	const char *const link =
		"sh -c 'mkdir -p root/.debug/.build-id/ab/cdef01 && echo \"int f;\" >f.c && "
		"cc -shared -Wl,--build-id=0xabcdef01 -o root/.debug/.build-id/ab/cdef01/elf f.c && "
		"cc -shared -Wl,--build-id=0x12345678 -o root/lib f.c'";

	assert_true(g_spawn_command_line_sync(link, NULL, NULL, NULL, NULL));
	assert_string_equal(find("lib", "123456780000")->path, "root/lib");
	assert_contains(find("lib", "abcdef01")->path, "/ab/cdef01/elf");
	assert_string_equal(find("lib", "9999")->lack,
			    "no code for lib (build id 9999): the file here has another build id");
	assert_null(find("lib", "1234567801")->bytes);
}

static void kernel_code_and_what_is_no_file_are_not_opened(void **state)
{
	scratch_write("root/a.ko.xz", "code");
	assert_int_equal(mkfifo("root/fifo", 0600), 0);
	assert_contains(find("a.ko.xz", NULL)->lack, "perf record --kcore");
	assert_contains(find("[kernel.kallsyms]_text", NULL)->lack, "perf record --kcore");
	assert_contains(find("fifo", NULL)->lack, "not found");
}

/* Under Valgrind there is no vDSO. */
static void our_vdso_serves_only_a_recording_of_our_kernel(void **state)
{
	const void *ours = GSIZE_TO_POINTER(getauxval(AT_SYSINFO_EHDR));
	g_autoptr(GBytes) bytes = NULL;
	g_autofree char *build_id = NULL;
	g_autoptr(Elf) elf = NULL;
	struct utsname host;

	if (!ours)
		skip();
	assert_int_equal(uname(&host), 0);
	set_string(PERF_FEATURE_ARCH, host.machine);
	set_string(PERF_FEATURE_OSRELEASE, host.release);
	assert_non_null(bytes = g_bytes_ref(find("[vdso]", NULL)->bytes));
	assert_memory_equal(g_bytes_get_data(bytes, NULL), ours, g_bytes_get_size(bytes));
	assert_null(find("[vdso]", "9999")->bytes);

	set_string(PERF_FEATURE_OSRELEASE, "2.6.32");
	assert_null(find("[vdso]", NULL)->bytes);
	elf = elf_file_open(bytes);
	assert_non_null(build_id = elf_file_build_id(elf));
	assert_true(g_bytes_equal(find("[vdso]", build_id)->bytes, bytes));
}

static void another_kernels_vdso_comes_from_the_cache(void **state)
{
	const char *const link =
		"sh -c 'mkdir -p root/.debug/.build-id/ab/cdef01 && echo \"int f;\" >f.c && "
		"cc -shared -Wl,--build-id=0xabcdef01 -o root/.debug/.build-id/ab/cdef01/vdso f.c'";

	assert_contains(find("[vdso]", "abcdef01")->lack, "not found");
	assert_true(g_spawn_command_line_sync(link, NULL, NULL, NULL, NULL));
	assert_contains(find("[vdso]", "abcdef01")->path, "/ab/cdef01/vdso");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		binaries_test(a_file_must_have_the_recorded_build_id),
		binaries_test(kernel_code_and_what_is_no_file_are_not_opened),
		binaries_test(our_vdso_serves_only_a_recording_of_our_kernel),
		binaries_test(another_kernels_vdso_comes_from_the_cache),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
