/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <gelf.h>
#include <glib.h>

/* libelf's view of @bytes, which must outlive it. If they are no ELF file, all questions fail. */
Elf *elf_file_open(GBytes *bytes);

/* In hex; NULL if it has none. */
char *elf_file_build_id(Elf *elf);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Elf, elf_end)
