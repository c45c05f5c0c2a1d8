// SPDX-License-Identifier: GPL-2.0-only
#include "decoders/code/elf_symbols.h"

#include "src/base/each.h"

#define PLT_STUB_BYTES 16

/* The slots of the global offset table that belong to the loader. */
#define RESERVED_SLOTS 3

static Elf_Scn *find_section(Elf *elf, const char *name, GElf_Shdr *header)
{
	size_t names = 0;

	*header = (GElf_Shdr){ 0 };
	elf_getshdrstrndx(elf, &names);
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
		if (gelf_getshdr(section, header) &&
		    !g_strcmp0(elf_strptr(elf, names, header->sh_name), name))
			return section;
	return NULL;
}

/* Labels come along with no size. Arm's "$x" and "$d" only mark code and data. */
void elf_symbols_add_table(Elf *elf, const char *section, GArray *symbols)
{
	GElf_Shdr header;
	Elf_Data *table = elf_getdata(find_section(elf, section, &header), NULL);
	GElf_Sym entry;

	for (int i = 0; gelf_getsym(table, i, &entry); i++) {
		const char *name = elf_strptr(elf, header.sh_link, entry.st_name);

		if (name && *name && *name != '$' && entry.st_shndx != SHN_UNDEF &&
		    entry.st_shndx != SHN_ABS && GELF_ST_TYPE(entry.st_info) != STT_TLS)
			g_array_append_vals(symbols,
					    &(struct symbol){ entry.st_value, entry.st_size,
							      g_intern_string(name) },
					    1);
	}
}

/* The stubs end their section, in the order of their slots in the global offset table. */
void elf_symbols_add_stubs(Elf *elf, GArray *symbols)
{
	GElf_Shdr plt, got, relocations, dynamic;
	Elf_Data *entries = elf_getdata(find_section(elf, ".rela.plt", &relocations), NULL);
	Elf_Data *table = elf_getdata(find_section(elf, ".dynsym", &dynamic), NULL);
	GElf_Rela entry;
	GElf_Sym callee;

	if (!entries || !table || !find_section(elf, ".got.plt", &got) ||
	    !(find_section(elf, ".plt.sec", &plt) || find_section(elf, ".plt", &plt)))
		return;
	for (int i = 0; gelf_getrela(entries, i, &entry); i++) {
		uint64_t count = relocations.sh_size / sizeof(entry),
			 slot = (entry.r_offset - got.sh_addr) / sizeof(uint64_t) - RESERVED_SLOTS;
		const char *name = gelf_getsym(table, (int)GELF_R_SYM(entry.r_info), &callee) ?
					   elf_strptr(elf, dynamic.sh_link, callee.st_name) :
					   NULL;
		g_autofree char *stub = g_strconcat(name ?: "", "@plt", NULL);

		if (name && *name && slot < count)
			g_array_append_vals(
				symbols,
				&(struct symbol){ plt.sh_addr + plt.sh_size -
							  (count - slot) * PLT_STUB_BYTES,
						  PLT_STUB_BYTES, g_intern_string(stub) },
				1);
	}
}

static int by_address(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	return (a->address > b->address) - (a->address < b->address);
}

void elf_symbols_read(Elf *elf, struct image *image)
{
	g_autoptr(GArray) all = g_array_new(TRUE, FALSE, sizeof(struct symbol));
	uint64_t covered = 0;

	elf_symbols_add_table(elf, ".symtab", all);
	/* A stripped library also has stubs for indirect functions, in no known order. */
	if (all->len)
		elf_symbols_add_stubs(elf, all);
	g_array_sort(all, by_address);
	array_for_each(const struct symbol, symbol, all) {
		uint64_t end = symbol->address + MAX(symbol->size, 1);

		/* The array ends in a zeroed element. */
		if (symbol->size && symbol->address >= covered &&
		    (!symbol[1].name || symbol[1].address >= end))
			g_array_append_vals(image->symbols, symbol, 1);
		covered = MAX(covered, end);
	}
}
