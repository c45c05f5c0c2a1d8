/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "src/model/image.h"

/* A name for each address of a file that has one. Unlike an image, this chooses among aliases. */
struct symbol_table {
	GArray *symbols;  /* by address */
	GArray *segments; /* of code; none for kallsyms */
};

/* @debug may be NULL. A file that is no ELF file gives an empty table. */
struct symbol_table *symbol_table_of_elf(GBytes *file, GBytes *debug);
struct symbol_table *symbol_table_of_kallsyms(GBytes *text);
void symbol_table_free(struct symbol_table *table);

/* These give NULL if there is none. A symbol with no size reaches to the next one. */
const struct symbol *symbol_table_at(const struct symbol_table *table, uint64_t address);
const struct symbol *symbol_table_named(const struct symbol_table *table, const char *name);

/* The address of the code at @offset in the file. */
bool symbol_table_address(const struct symbol_table *table, uint64_t offset, uint64_t *address);

typedef struct symbol_table SymbolTable;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SymbolTable, symbol_table_free)
