// SPDX-License-Identifier: GPL-2.0-only
#include "src/sim/program.h"

#include "decoders/code/elf_image.h"
#include "tests/scratch.h"

static void a_written_program_has_its_functions_and_entry(void **state)
{
	for (enum arch arch = ARCH_X86_64; arch <= ARCH_ARM64; arch++) {
		g_autoptr(Program) program =
			program_assemble("loop3( call1 ) ; far nop", arch, NULL);
		g_autoptr(Image) image = NULL;

		assert_true(program_write(program, "program", NULL));
		image = elf_image_load("program", NULL);
		assert_int_equal(image->arch, arch);
		assert_int_equal(image->entry, image_symbol_named(image, "_start")->address);
		assert_int_equal(image_symbol_named(image, "f1")->size,
				 arch == ARCH_ARM64 ? 16 : 4);
		assert_int_equal(image_code(image)->file_size, program->code->len);
	}
}

static void what_could_not_run_or_end_is_refused(void **state)
{
	static const char *const rows[][2] = {
		{ "call1", "in main, 'call1' names no later function" },
		{ "nop ; call1", "in f1, 'call1' names no later function" },
		{ "loop2( tail1 ) ; nop", "cannot stand inside brackets" },
		{ "loop0( )", "needs a count" },
		{ "if( nop", "a bracket is not closed" },
		{ ")", "closes no bracket" },
		{ "abort", "only inside a transaction" },
		{ "tx( call1 ) ; call2 ; syscall", "'call1' cannot stand inside a transaction" },
		{ "tx( tx( ) )", "cannot stand inside a transaction" },
		{ "isb", "is no word for x86_64" },
		{ "if( if( if( if( if( if( if( if( if(", "brackets deep" },
		{ "loop999( loop999( nop ) )", "more than 1000000 instructions" },
		{ ";;;;;;;;;;", "1 to 10 functions" },
	};
	GError *error = NULL;

	table_for_each(row, rows)
		assert_refused(program_assemble((*row)[0], ARCH_X86_64, &error), (*row)[1]);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		scratch_test(a_written_program_has_its_functions_and_entry),
		cmocka_unit_test(what_could_not_run_or_end_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
