// SPDX-License-Identifier: GPL-2.0-only
/*
 * Linked into each sanitized program: its options, and the leaks that valgrind.supp explains.
 *
 * GLib has no frame pointers, so LeakSanitizer's stacks end at g_malloc(), where no suppression can
 * tell its leaks from ours. ASAN_OPTIONS=fast_unwind_on_malloc=0 shows a leak's whole stack, but
 * takes several times as long. So the search is off while GLib makes its tables of strings.
 */
#include <sanitizer/lsan_interface.h>

const char *__asan_default_options(void);
const char *__ubsan_default_options(void);
const char *__real_g_intern_string(const char *text);
const char *__wrap_g_intern_string(const char *text);
const char *__real_g_intern_static_string(const char *text);
const char *__wrap_g_intern_static_string(const char *text);

/* No command of perfvet's ends with this status, so no test can take a finding for its due. */
#define FINDING "exitcode=86"

const char *__asan_default_options(void)
{
	return FINDING ":detect_leaks=1:detect_stack_use_after_return=1:print_suppressions=0";
}

const char *__ubsan_default_options(void)
{
	return FINDING ":print_stacktrace=1";
}

/* A fuzzer may have its own. */
__attribute__((weak)) const char *__lsan_default_suppressions(void)
{
	return "leak:^ocsd_dt_set_gen_elem_outfn$";
}

/* The libraries' constructors run between these two. */
static void before_libraries(void)
{
	__lsan_disable();
}

__attribute__((constructor)) static void after_libraries(void)
{
	__lsan_enable();
}

__attribute__((used, section(".preinit_array"))) static void (*first)(void) = before_libraries;

static const char *unwatched(const char *(*intern)(const char *), const char *text)
{
	__lsan_disable();
	text = intern(text);
	__lsan_enable();
	return text;
}

const char *__wrap_g_intern_string(const char *text)
{
	return unwatched(__real_g_intern_string, text);
}

const char *__wrap_g_intern_static_string(const char *text)
{
	return unwatched(__real_g_intern_static_string, text);
}
