// SPDX-License-Identifier: GPL-2.0-only
#include "decoders/code/symbol_table.h"

#include "decoders/code/elf_file.h"
#include "decoders/code/elf_symbols.h"
#include "src/base/each.h"

static struct symbol_table *table_new(void)
{
	struct symbol_table *table = g_new(struct symbol_table, 1);

	table->symbols = g_array_new(FALSE, FALSE, sizeof(struct symbol));
	table->segments = g_array_new(FALSE, FALSE, sizeof(struct segment));
	return table;
}

void symbol_table_free(struct symbol_table *table)
{
	g_array_unref(table->symbols);
	g_array_unref(table->segments);
	g_free(table);
}

/* The best of several aliases comes last: it has a size, and the fewest leading underscores. */
static int by_address(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	if (a->address != b->address)
		return a->address > b->address ? 1 : -1;
	return (!b->size - !a->size)					  ?:
		       (int)(strspn(b->name, "_") - strspn(a->name, "_")) ?:
									    strcmp(b->name, a->name);
}

struct symbol_table *symbol_table_of_elf(GBytes *file, GBytes *debug)
{
	g_autoptr(Elf) elf = elf_file_open(file), stripped = debug ? elf_file_open(debug) : NULL;
	struct symbol_table *table = table_new();

	elf_file_add_code_segments(elf, table->segments);
	elf_symbols_add_table(elf, ".symtab", table->symbols);
	if (!table->symbols->len && stripped)
		elf_symbols_add_table(stripped, ".symtab", table->symbols);
	if (!table->symbols->len)
		elf_symbols_add_table(elf, ".dynsym", table->symbols);
	elf_symbols_add_stubs(elf, table->symbols);
	g_array_sort(table->symbols, by_address);
	return table;
}

/* A line has an address, a letter for the type, a name, and after a tab maybe a module. */
static void add_line(GArray *symbols, char *line)
{
	char *rest;
	struct symbol symbol = { g_ascii_strtoull(line, &rest, 16) };

	if (!symbol.address || strlen(rest) <= strlen(" t ") || !strchr("tTwW", rest[1]))
		return;
	rest += strlen(" t ");
	rest[strcspn(rest, "\t")] = '\0';
	symbol.name = g_intern_string(rest);
	g_array_append_val(symbols, symbol);
}

struct symbol_table *symbol_table_of_kallsyms(GBytes *text)
{
	g_autofree char *lines = g_strndup(g_bytes_get_data(text, NULL), g_bytes_get_size(text));
	struct symbol_table *table = table_new();

	for (char *rest = lines; rest;)
		add_line(table->symbols, strsep(&rest, "\n"));
	g_array_sort(table->symbols, by_address);
	return table;
}

const struct symbol *symbol_table_at(const struct symbol_table *table, uint64_t address)
{
	const struct symbol *all = (const void *)table->symbols->data, *last = NULL;

	for (guint low = 0, high = table->symbols->len; low < high;) {
		guint middle = low + (high - low) / 2;

		if (all[middle].address <= address) {
			last = &all[middle];
			low = middle + 1;
		} else {
			high = middle;
		}
	}
	return last && (!last->size || address - last->address < last->size) ? last : NULL;
}

const struct symbol *symbol_table_named(const struct symbol_table *table, const char *name)
{
	array_for_each(const struct symbol, symbol, table->symbols)
		if (g_str_equal(symbol->name, name))
			return symbol;
	return NULL;
}

bool symbol_table_address(const struct symbol_table *table, uint64_t offset, uint64_t *address)
{
	array_for_each(const struct segment, segment, table->segments) {
		if (offset - segment->offset < segment->file_size) {
			*address = segment->address + (offset - segment->offset);
			return true;
		}
	}
	return false;
}
