// SPDX-License-Identifier: GPL-2.0-only
#include "decoders/trace/symbolizer.h"

#include "src/base/text.h"
#include "src/model/run.h"

#define SLOT_BITS 16

/* An answer, which holds from @since up to before @until. */
struct slot {
	uint64_t ip, since, until;
	uint32_t pid;
	struct location location;
};

struct symbolizer {
	const struct trace_input *input;
	GHashTable *tables; /* by the binary, or the kernel */
	struct slot slots[1 << SLOT_BITS];
};

struct symbolizer *symbolizer_new(const struct trace_input *input)
{
	struct symbolizer *symbolizer = g_new0(struct symbolizer, 1);

	symbolizer->input = input;
	symbolizer->tables =
		g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)symbol_table_free);
	return symbolizer;
}

void symbolizer_free(struct symbolizer *symbolizer)
{
	g_hash_table_unref(symbolizer->tables);
	g_free(symbolizer);
}

static const char *printable(const char *name)
{
	g_autofree char *text = text_printable(name);

	return g_intern_string(text);
}

static void name(struct location *location, const struct symbol_table *table, uint64_t address)
{
	const struct symbol *symbol = symbol_table_at(table, address);

	if (symbol) {
		location->symbol = printable(symbol->name);
		location->offset = address - symbol->address;
	}
}

static void name_in_kernel(struct symbolizer *symbolizer, struct location *location, uint64_t ip)
{
	struct kernel_code *kernel = symbolizer->input->kernel;
	struct symbol_table *table = g_hash_table_lookup(symbolizer->tables, kernel);

	if (!location->file || g_str_has_prefix(location->file, KERNEL_NAME))
		location->file = g_intern_static_string(KERNEL_NAME);
	if (!kernel_code_find(kernel, ip, END_OF_TIME).size)
		return;
	if (!table)
		g_hash_table_insert(symbolizer->tables, kernel,
				    table = kernel_code_symbols(kernel));
	name(location, table, ip - kernel->bias);
}

static void name_in_file(struct symbolizer *symbolizer, struct location *location,
			 const struct region *region, uint64_t ip)
{
	const struct binary *binary = binaries_find(symbolizer->input->binaries, region);
	struct symbol_table *table = g_hash_table_lookup(symbolizer->tables, binary);
	uint64_t address;

	if (!binary->bytes)
		return;
	if (!table) {
		g_autoptr(GBytes) debug =
			binaries_find_debug_file(symbolizer->input->binaries, binary);

		table = symbol_table_of_elf(binary->bytes, debug);
		g_hash_table_insert(symbolizer->tables, (void *)binary, table);
	}
	if (symbol_table_address(table, ip - region->start + region->offset, &address))
		name(location, table, address);
}

static void fill(struct symbolizer *symbolizer, struct slot *slot)
{
	const struct sideband *sideband = symbolizer->input->sideband;
	struct region region;

	sideband_next_mapping(sideband, slot->pid, slot->since, &slot->until);
	if (sideband_region(sideband, slot->pid, slot->since, slot->ip, &region))
		slot->location.file = printable(region.path);
	if (slot->ip >= KERNEL_START)
		name_in_kernel(symbolizer, &slot->location, slot->ip);
	else if (slot->location.file)
		name_in_file(symbolizer, &slot->location, &region, slot->ip);
}

struct location symbolizer_find(struct symbolizer *symbolizer, uint32_t pid, uint64_t time,
				uint64_t ip)
{
	struct slot *slot = &symbolizer->slots[(ip ^ ip >> SLOT_BITS ^ pid) % (1 << SLOT_BITS)];

	if (!ip)
		return (struct location){ 0 };
	time = symbolizer->input->timed ? time : END_OF_TIME - 1;
	if (slot->ip != ip || slot->pid != pid || time < slot->since || time >= slot->until) {
		*slot = (struct slot){ ip, time, END_OF_TIME, pid };
		fill(symbolizer, slot);
	}
	return slot->location;
}
