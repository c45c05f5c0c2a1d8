// SPDX-License-Identifier: GPL-2.0-only
#include "decoders/code/elf_file.h"

#include "src/base/text.h"

Elf *elf_file_open(GBytes *bytes)
{
	elf_version(EV_CURRENT);
	return elf_memory((char *)g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

/* NULL if there is none among @notes. */
static char *build_id_in(Elf_Data *notes)
{
	size_t at = 0, name, id;
	GElf_Nhdr note;

	while (notes && (at = gelf_getnote(notes, at, &note, &name, &id)))
		if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof(ELF_NOTE_GNU) &&
		    note.n_descsz)
			return text_hex((const uint8_t *)notes->d_buf + id, note.n_descsz);
	return NULL;
}

char *elf_file_build_id(Elf *elf)
{
	GElf_Phdr header;
	char *hex = NULL;

	for (int i = 0; !hex && gelf_getphdr(elf, i, &header); i++)
		if (header.p_type == PT_NOTE)
			hex = build_id_in(elf_getdata_rawchunk(
				elf, (int64_t)header.p_offset, header.p_filesz,
				header.p_align == 8 ? ELF_T_NHDR8 : ELF_T_NHDR));
	return hex;
}
