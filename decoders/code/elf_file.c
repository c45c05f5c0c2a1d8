// SPDX-License-Identifier: GPL-2.0-only
#include "decoders/code/elf_file.h"

#include "src/base/text.h"
#include "src/model/image.h"
#include "src/model/perf_format.h"

/* A recording may name anything, and opening a device or a FIFO could do harm or hang. */
GBytes *elf_file_map(const char *path)
{
	g_autoptr(GMappedFile) file = path && g_file_test(path, G_FILE_TEST_IS_REGULAR) ?
					      g_mapped_file_new(path, FALSE, NULL) :
					      NULL;

	return file && g_mapped_file_get_length(file) ? g_mapped_file_get_bytes(file) : NULL;
}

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

/* perf cuts a build id to 20 bytes, and early perfs pad every one to that. */
bool elf_file_has_build_id(GBytes *bytes, const char *wanted)
{
	g_autoptr(Elf) elf = elf_file_open(bytes);
	g_autofree char *hex = elf_file_build_id(elf);

	if (hex && strlen(hex) > 2 * PERF_BUILD_ID_BYTES)
		hex[2 * PERF_BUILD_ID_BYTES] = '\0';
	return hex && g_str_has_prefix(wanted, hex) &&
	       !wanted[strlen(hex) + strspn(wanted + strlen(hex), "0")];
}

void elf_file_add_code_segments(Elf *elf, GArray *segments)
{
	GElf_Phdr header;
	size_t size = 0;

	elf_rawfile(elf, &size);
	for (int i = 0; gelf_getphdr(elf, i, &header); i++) {
		struct segment segment = { header.p_vaddr, header.p_memsz, header.p_offset,
					   header.p_filesz, true };

		if (header.p_type == PT_LOAD && header.p_flags & PF_X && segment.offset <= size &&
		    segment.file_size <= size - segment.offset)
			g_array_append_val(segments, segment);
	}
}
