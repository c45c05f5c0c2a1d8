/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <gelf.h>
#include <glib.h>
#include <stdbool.h>

/* NULL unless @path, which may be NULL, is a regular file with something in it. */
GBytes *elf_file_map(const char *path);

/* libelf's view of @bytes, which must outlive it. If they are no ELF file, all questions fail. */
Elf *elf_file_open(GBytes *bytes);

/* In hex; NULL if it has none. */
char *elf_file_build_id(Elf *elf);

/* Whether the file in @bytes has the build id that perf has recorded as @hex. */
bool elf_file_has_build_id(GBytes *bytes, const char *hex);

/* Appends a struct segment for each executable one that lies within the file. */
void elf_file_add_code_segments(Elf *elf, GArray *segments);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Elf, elf_end)
