// SPDX-License-Identifier: GPL-2.0-only
/* The kernel's code is that of kcore, as the text pokes have left it at the time. */
#include "decoders/trace/trace_file.h"

#include <elf.h>

#include "decoders/trace/symbolizer.h"
#include "tests/draft.h"
#include "tests/scratch.h"

#define TEXT 0xffffffff81000000
#define TEXT_BYTES 0x4000
#define MODULE 0xffffffffc0000000
#define TRAMPOLINE 0xffffffffc0100000

#define kernel_test(test) cmocka_unit_test_setup_teardown(test, enter, leave)

static struct trace_file *file;

/* All of its text is 'k', and all of its module 'm'. */
static void write_kcore(void)
{
	struct {
		Elf64_Ehdr header;
		Elf64_Phdr segments[2];
		char text[TEXT_BYTES], module[16];
	} kcore = {
		{ ELFMAG "\2\1\1", ET_CORE, EM_X86_64, EV_CURRENT, .e_phoff = sizeof(Elf64_Ehdr),
		  .e_ehsize = sizeof(Elf64_Ehdr), .e_phentsize = sizeof(Elf64_Phdr), .e_phnum = 2 },
		{ { PT_LOAD, PF_X, offsetof(typeof(kcore), text), TEXT, .p_filesz = TEXT_BYTES },
		  { PT_LOAD, PF_X, offsetof(typeof(kcore), module), MODULE, .p_filesz = 16 } },
	};

	memset(kcore.text, 'k', sizeof(kcore.text));
	memset(kcore.module, 'm', sizeof(kcore.module));
	scratch_write_bytes("perf.data/kcore_dir/kcore", &kcore, sizeof(kcore));
}

static int enter(void **state)
{
	start_draft(state);
	return scratch_enter(state);
}

static int leave(void **state)
{
	g_clear_pointer(&file, trace_file_free);
	return drop_draft(state) ?: scratch_leave(state);
}

static void add_poke(uint64_t time, uint64_t address, const char *old, const char *new)
{
	struct {
		uint64_t address;
		uint16_t old_size, new_size;
		char bytes[20];
		uint64_t id[3];
	} poke = { address, (uint16_t)strlen(old), (uint16_t)strlen(new), .id = { TID, time } };

	g_snprintf(poke.bytes, sizeof(poke.bytes), "%s%s", old, new);
	add_record(PERF_RECORD_TEXT_POKE, 0, &poke, sizeof(poke));
}

static bool open_recording(GError **error)
{
	g_autoptr(GByteArray) bytes = as_file();

	scratch_write_bytes("perf.data/data", bytes->data, bytes->len);
	file = trace_file_open("perf.data", (struct code_paths){ 0 }, error);
	return file;
}

/* Six bytes, with a dash where there is no code. */
static const char *code_at(uint64_t address, uint64_t time)
{
	char text[7] = "------";

	for (unsigned int i = 0; text[i]; i++) {
		struct code code = kernel_code_find(file->input.kernel, address + i, time);

		if (address + i - code.start < code.size)
			text[i] = (char)code.bytes[address + i - code.start];
	}
	return g_intern_string(text);
}

static void kcore_has_the_text_and_the_modules(void **state)
{
	g_autoptr(Symbolizer) symbolizer = NULL;

	write_kcore();
	scratch_write("perf.data/kcore_dir/kallsyms",
		      "ffffffffc0000000 t probe\t[card]\nffffffff81000000 T _text\n"
		      "ffffffff81000000 T start\nffffffff81000004 D data\nx\n");
	add_samples();
	assert_true(open_recording(NULL));
	assert_string_equal(code_at(TEXT - 2, 0), "--kkkk");
	assert_string_equal(code_at(MODULE + 13, 0), "mmm---");
	symbolizer = symbolizer_new(&file->input);
	assert_string_equal(symbolizer_find(symbolizer, 1, 0, TEXT + 9).symbol, "start");
	assert_int_equal(symbolizer_find(symbolizer, 1, 0, TEXT + 9).offset, 9);
	assert_string_equal(symbolizer_find(symbolizer, 1, 0, MODULE).symbol, "probe");
	assert_null(symbolizer_find(symbolizer, 1, 0, TRAMPOLINE).symbol);
}

/* They straddle two pages, and are not recorded in the order of their times. */
static void pokes_take_effect_at_their_times(void **state)
{
	const uint64_t site = TEXT + 0x2000 - 2;
	uint64_t until = END_OF_TIME;
	struct code untouched;

	write_kcore();
	add_poke(20, site + 1, "BC", "yz");
	add_poke(10, site, "abc", "ABC");
	assert_true(open_recording(NULL));
	assert_string_equal(code_at(site - 1, 9), "kabckk");
	assert_string_equal(code_at(site - 1, 10), "kABCkk");
	assert_string_equal(code_at(site - 1, END_OF_TIME), "kAyzkk");
	assert_int_equal(text_pokes_count(file->input.kernel->pokes, 10, &until), 1);
	assert_int_equal(until, 20);
	untouched = kernel_code_find(file->input.kernel, TEXT, 0);
	assert_true(untouched.path && untouched.start == TEXT && untouched.size == 0x1000);
	assert_int_equal(kernel_code_find(file->input.kernel, TEXT + 0x3fff, 0).start,
			 TEXT + 0x3000);
}

static void a_trampoline_is_known_only_from_its_pokes(void **state)
{
	write_kcore();
	add_poke(10, TRAMPOLINE + 1, "", "tram");
	add_poke(20, TRAMPOLINE + 2, "r", "R");
	assert_true(open_recording(NULL));
	assert_string_equal(code_at(TRAMPOLINE, 10), "-tram-");
	assert_string_equal(code_at(TRAMPOLINE, 20), "-tRam-");
}

static void damage_is_refused_by_name(void **state)
{
	GError *error = NULL;

	add(TEXT_POKE, 0, TEXT, 500, TID, 0, 0);
	scratch_write("perf.data/kcore_dir/kcore", "text");
	assert_refused(open_recording(&error), "kcore_dir/kcore: not an ELF file");
	write_kcore();
	assert_refused(open_recording(&error), "shorter than its fields");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		kernel_test(kcore_has_the_text_and_the_modules),
		kernel_test(pokes_take_effect_at_their_times),
		kernel_test(a_trampoline_is_known_only_from_its_pokes),
		kernel_test(damage_is_refused_by_name),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
