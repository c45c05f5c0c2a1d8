// SPDX-License-Identifier: GPL-2.0-only
#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <unistd.h>

#include "src/base/each.h"
#include "src/base/error.h"
#include "src/model/space.h"
#include "src/sim/program.h"

#define TEXT_ADDRESS 0x410000

enum {
	SECTION_TEXT = 1,
	SECTION_SYMBOLS,
	SECTION_NAMES,
};

static Elf64_Word add_name(GString *names, const char *name)
{
	Elf64_Word offset = (Elf64_Word)names->len;

	g_string_append_len(names, name, (gssize)strlen(name) + 1);
	return offset;
}

static Elf64_Shdr *add_section(Elf *elf, Elf64_Shdr header, Elf_Type type, void *bytes, size_t size)
{
	Elf_Scn *section = elf_newscn(elf);

	*elf_newdata(section) =
		(Elf_Data){ bytes, type, EV_CURRENT, size, .d_align = header.sh_addralign };
	*elf64_getshdr(section) = header;
	return elf64_getshdr(section);
}

static bool write_elf(Elf *elf, const struct program *program)
{
	g_autoptr(GArray) symbols =
		g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Elf64_Sym)), 1);
	g_autoptr(GString) names = g_string_new_len("", 1);
	Elf64_Word text_name = add_name(names, ".text"), symbols_name = add_name(names, ".symtab"),
		   names_name = add_name(names, ".strtab");
	Elf64_Ehdr *header = elf64_newehdr(elf);
	Elf64_Phdr *segment = elf64_newphdr(elf, 1);
	const Elf64_Shdr *text;

	if (!header || !segment)
		return false;
	array_for_each(const struct symbol, symbol, program->symbols) {
		Elf64_Sym entry = { add_name(names, symbol->name),
				    ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),
				    0,
				    SECTION_TEXT,
				    TEXT_ADDRESS + symbol->address,
				    symbol->size };

		g_array_append_val(symbols, entry);
		header->e_entry = entry.st_value;
	}
	header->e_ident[EI_DATA] = ELFDATA2LSB;
	header->e_type = ET_EXEC;
	header->e_machine = program->arch == ARCH_ARM64 ? EM_AARCH64 : EM_X86_64;
	header->e_shstrndx = SECTION_NAMES;
	text = add_section(elf,
			   (Elf64_Shdr){ text_name, SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR,
					 TEXT_ADDRESS, .sh_addralign = PAGE_BYTES },
			   ELF_T_BYTE, program->code->data, program->code->len);
	add_section(elf,
		    (Elf64_Shdr){ symbols_name, SHT_SYMTAB, .sh_link = SECTION_NAMES, .sh_info = 1,
				  .sh_addralign = 8 },
		    ELF_T_SYM, symbols->data, symbols->len * sizeof(Elf64_Sym));
	add_section(elf, (Elf64_Shdr){ names_name, SHT_STRTAB, .sh_addralign = 1 }, ELF_T_BYTE,
		    names->str, names->len);

	/* The first update only lays the sections out. */
	if (elf_update(elf, ELF_C_NULL) < 0)
		return false;
	*segment = (Elf64_Phdr){ PT_LOAD,      PF_R | PF_X,   text->sh_offset, TEXT_ADDRESS,
				 TEXT_ADDRESS, text->sh_size, text->sh_size,   PAGE_BYTES };
	return elf_update(elf, ELF_C_WRITE) >= 0;
}

bool program_write(const struct program *program, const char *path, GError **error)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0777);
	bool written;
	Elf *elf;

	if (fd < 0)
		return set_errno_error(error, path);
	elf_version(EV_CURRENT);
	elf = elf_begin(fd, ELF_C_WRITE, NULL);
	written = write_elf(elf, program) || set_error(error, "%s: %s", path, elf_errmsg(-1));
	elf_end(elf);
	close(fd);
	return written;
}
