/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include <gelf.h>

#include "src/model/image.h"

/*
 * Fills in @image's symbols: its functions and variables, and its PLT stubs as "name@plt".
 * Where perf could rightly choose another name, as among aliases, there is no symbol.
 */
void elf_symbols_read(Elf *elf, struct image *image);

/* These append a struct symbol for each that a section defines, and for each PLT stub. */
void elf_symbols_add_table(Elf *elf, const char *section, GArray *symbols);
void elf_symbols_add_stubs(Elf *elf, GArray *symbols);
