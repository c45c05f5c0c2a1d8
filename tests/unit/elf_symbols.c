// SPDX-License-Identifier: GPL-2.0-only
#include "decoders/code/elf_symbols.h"

#include <inttypes.h>

#include "tests/test.h"

#define GOT 0x4000
#define ROOM 12

enum {
	STRINGS = 1,
	SYMTAB,
	DYNSYM,
	RELA_PLT,
	GOT_PLT,
	PLT,
	PLT_SEC,
	SECTIONS
};

/* An ELF file with only what the reader looks at. One string table serves for all names. */
struct file {
	Elf64_Ehdr header;
	Elf64_Shdr sections[SECTIONS];
	Elf64_Sym symtab[ROOM], dynsym[ROOM];
	Elf64_Rela relocations[ROOM];
	char strings[256];
};

static Elf64_Word add_string(struct file *file, const char *text)
{
	size_t at = file->sections[STRINGS].sh_size;

	file->sections[STRINGS].sh_size +=
		1 + g_strlcpy(file->strings + at, text, sizeof(file->strings) - at);
	return (Elf64_Word)at;
}

/* Makes room for one more entry of @size bytes in section @index. */
static void *add_entry(struct file *file, unsigned int index, size_t size)
{
	Elf64_Shdr *section = &file->sections[index];

	section->sh_size += size;
	return (char *)file + section->sh_offset + section->sh_size - size;
}

static Elf64_Sym *add_symbol(struct file *file, unsigned int table, const char *name,
			     uint64_t address, uint64_t size)
{
	Elf64_Sym *symbol = add_entry(file, table, sizeof(*symbol));

	*symbol = (Elf64_Sym){ add_string(file, name), STT_FUNC, 0, PLT, address, size };
	return symbol;
}

/* The first three slots of the global offset table are the loader's. */
static void add_import(struct file *file, const char *name, unsigned int slot)
{
	size_t index = (size_t)(add_symbol(file, DYNSYM, name, 0, 0) - file->dynsym);
	Elf64_Rela *entry = add_entry(file, RELA_PLT, sizeof(*entry));

	*entry = (Elf64_Rela){ GOT + 8 * (3 + slot), ELF64_R_INFO(index, R_X86_64_JUMP_SLOT), 0 };
}

static void add_code(struct file *file, unsigned int index, const char *name, uint64_t address,
		     uint64_t size)
{
	file->sections[index] = (Elf64_Shdr){ add_string(file, name), SHT_NOBITS,
					      .sh_addr = address, .sh_size = size };
}

static void add_table(struct file *file, unsigned int index, const char *name, Elf64_Word type,
		      size_t offset)
{
	file->sections[index] = (Elf64_Shdr){ add_string(file, name), type, .sh_offset = offset,
					      .sh_link = STRINGS };
}

static struct file *file_new(void)
{
	struct file *file = g_new0(struct file, 1);

	file->header = (Elf64_Ehdr){
		.e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB,
			     EV_CURRENT },
		.e_shoff = offsetof(struct file, sections),
		.e_shnum = SECTIONS,
		.e_shstrndx = STRINGS,
	};
	file->sections[STRINGS] = (Elf64_Shdr){ .sh_type = SHT_STRTAB,
						.sh_offset = offsetof(struct file, strings),
						.sh_size = 1 };
	add_table(file, SYMTAB, ".symtab", SHT_SYMTAB, offsetof(struct file, symtab));
	add_table(file, DYNSYM, ".dynsym", SHT_DYNSYM, offsetof(struct file, dynsym));
	add_table(file, RELA_PLT, ".rela.plt", SHT_RELA, offsetof(struct file, relocations));
	add_code(file, GOT_PLT, ".got.plt", GOT, 0);
	return file;
}

/* The symbols as "name:address+size", interned. */
static const char *symbols_of(struct file *file)
{
	g_autoptr(Image) image = image_new("file", g_bytes_new_static(file, sizeof(*file)));
	g_autoptr(GString) text = g_string_new(NULL);
	Elf *elf;

	elf_version(EV_CURRENT);
	elf = elf_memory((char *)file, sizeof(*file));
	assert_non_null(elf);
	elf_symbols_read(elf, image);
	elf_end(elf);
	array_for_each(const struct symbol, symbol, image->symbols)
		g_string_append_printf(text, "%s%s:%" PRIx64 "+%" PRIx64, text->len ? " " : "",
				       symbol->name, symbol->address, symbol->size);
	return g_intern_string(text->str);
}

static void symbols_come_by_address_without_those_that_name_no_place(void **state)
{
	g_autofree struct file *file = file_new();

	add_symbol(file, SYMTAB, "second", 0x110, 8);
	add_symbol(file, SYMTAB, "first", 0x100, 0x10);
	add_symbol(file, SYMTAB, "$x", 0x100, 0);
	add_symbol(file, SYMTAB, "imported", 0x100, 4)->st_shndx = SHN_UNDEF;
	add_symbol(file, SYMTAB, "constant", 0x100, 4)->st_shndx = SHN_ABS;
	add_symbol(file, SYMTAB, "per_thread", 0x100, 4)->st_info = STT_TLS;
	assert_string_equal(symbols_of(file), "first:100+10 second:110+8");
}

static void where_perf_has_a_choice_of_names_there_is_no_symbol(void **state)
{
	g_autofree struct file *file = file_new();

	add_symbol(file, SYMTAB, "name", 0x100, 0x10);
	add_symbol(file, SYMTAB, "alias", 0x100, 0x10);
	add_symbol(file, SYMTAB, "alone", 0x110, 0x10);
	add_symbol(file, SYMTAB, "outer", 0x120, 0x20);
	add_symbol(file, SYMTAB, "inner", 0x124, 4);
	add_symbol(file, SYMTAB, "later", 0x130, 4);
	add_symbol(file, SYMTAB, "labelled", 0x140, 0x10);
	add_symbol(file, SYMTAB, "label", 0x148, 0);
	assert_string_equal(symbols_of(file), "alone:110+10");
}

static void stubs_end_the_plt_in_the_order_of_their_slots(void **state)
{
	g_autofree struct file *file = file_new();

	add_symbol(file, SYMTAB, "main", 0x2000, 4);
	add_import(file, "late", 1);
	add_import(file, "early", 0);
	/* The PLT's own code is 16 bytes on x86-64, and 32 on arm64. */
	add_code(file, PLT, ".plt", 0x1000, 0x30);
	assert_string_equal(symbols_of(file), "early@plt:1010+10 late@plt:1020+10 main:2000+4");
	add_code(file, PLT, ".plt", 0x1000, 0x40);
	assert_string_equal(symbols_of(file), "early@plt:1020+10 late@plt:1030+10 main:2000+4");
	add_code(file, PLT_SEC, ".plt.sec", 0x1100, 0x20);
	assert_string_equal(symbols_of(file), "early@plt:1100+10 late@plt:1110+10 main:2000+4");
}

static void a_stripped_file_has_no_stubs(void **state)
{
	g_autofree struct file *file = file_new();

	add_import(file, "puts", 0);
	add_code(file, PLT, ".plt", 0x1000, 0x20);
	file->sections[SYMTAB] = (Elf64_Shdr){ 0 };
	assert_string_equal(symbols_of(file), "");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(symbols_come_by_address_without_those_that_name_no_place),
		cmocka_unit_test(where_perf_has_a_choice_of_names_there_is_no_symbol),
		cmocka_unit_test(stubs_end_the_plt_in_the_order_of_their_slots),
		cmocka_unit_test(a_stripped_file_has_no_stubs),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
