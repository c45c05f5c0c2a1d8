// SPDX-License-Identifier: GPL-2.0-only
#include "decoders/code/kernel_code.h"

#include "decoders/code/elf_file.h"
#include "decoders/file/features.h"
#include "src/base/each.h"
#include "src/base/error.h"

static bool load(struct kernel_code *kernel, GError **error)
{
	g_autoptr(Elf) elf = NULL;

	kernel->bytes = elf_file_map(kernel->path);
	if (!kernel->bytes)
		return set_error(error, "%s: no such file, or it is empty or cannot be read",
				 kernel->path);
	elf = elf_file_open(kernel->bytes);
	elf_file_add_code_segments(elf, kernel->segments);
	return kernel->segments->len ||
	       set_error(error, "%s: not an ELF file with code in it, or it is cut short",
			 kernel->path);
}

/* The kernel's mapping is named after a symbol, and has that one's address for its offset. */
static bool relocate(struct kernel_code *kernel, const struct region *text, GError **error)
{
	const char *anchor = text ? text->path + strlen(KERNEL_NAME) : "";
	g_autoptr(SymbolTable) symbols = NULL;
	const struct symbol *symbol;

	if (!*anchor || !text->offset)
		return true;
	symbols = symbol_table_of_elf(kernel->bytes, NULL);
	symbol = symbol_table_named(symbols, anchor);
	if (!symbol)
		return set_error(error,
				 "%s: lacks the symbol that tells where the kernel was loaded",
				 kernel->path);
	kernel->bias = text->offset - symbol->address;
	array_for_each(struct segment, segment, kernel->segments)
		segment->address += kernel->bias;
	return true;
}

static bool place_vmlinux(struct kernel_code *kernel, const struct perf_data *data,
			  const struct region *text, GError **error)
{
	g_autoptr(GHashTable) ids = feature_build_ids(data);
	const char *id =
		text && text->build_id ? text->build_id : g_hash_table_lookup(ids, KERNEL_NAME);

	if (id && !elf_file_has_build_id(kernel->bytes, id))
		return set_error(error, "%s: not the kernel of %s, whose build id is %s",
				 kernel->path, data->path, id);
	return relocate(kernel, text, error);
}

struct kernel_code *kernel_code_open(struct perf_data *data, const struct sideband *sideband,
				     const char *vmlinux, GError **error)
{
	g_autofree char *kcore = g_build_filename(data->path, "kcore_dir", "kcore", NULL);
	g_autoptr(KernelCode) kernel = g_new0(struct kernel_code, 1);

	g_mutex_init(&kernel->lock);
	kernel->segments = g_array_new(FALSE, FALSE, sizeof(struct segment));
	kernel->is_kcore = !vmlinux && g_file_test(kcore, G_FILE_TEST_EXISTS);
	kernel->path = g_strdup(kernel->is_kcore ? kcore : vmlinux);
	if (kernel->path &&
	    (!load(kernel, error) ||
	     (vmlinux && !place_vmlinux(kernel, data, sideband_kernel(sideband), error)) ||
	     !(kernel->pokes = text_pokes_read(data, error))))
		return NULL;
	return g_steal_pointer(&kernel);
}

void kernel_code_free(struct kernel_code *kernel)
{
	g_clear_pointer(&kernel->pokes, text_pokes_free);
	g_array_unref(kernel->segments);
	g_bytes_unref(kernel->bytes);
	g_mutex_clear(&kernel->lock);
	g_free(kernel->path);
	g_free(kernel);
}

struct code kernel_code_find(struct kernel_code *kernel, uint64_t ip, uint64_t time)
{
	struct code code = { 0 };

	if (!kernel->path)
		return code;
	array_for_each(const struct segment, segment, kernel->segments)
		if (ip - segment->address < segment->file_size)
			code = (struct code){ segment->address, segment->file_size,
					      (const uint8_t *)g_bytes_get_data(kernel->bytes,
										NULL) +
						      segment->offset,
					      kernel->path, segment->offset };
	g_mutex_lock(&kernel->lock);
	code = text_pokes_apply(kernel->pokes, code, ip, time);
	g_mutex_unlock(&kernel->lock);
	return code;
}

struct symbol_table *kernel_code_symbols(const struct kernel_code *kernel)
{
	g_autofree char *folder = g_path_get_dirname(kernel->path),
			*path = g_build_filename(folder, "kallsyms", NULL);
	g_autoptr(GBytes) kallsyms = kernel->is_kcore ? elf_file_map(path) : NULL;

	return kallsyms ? symbol_table_of_kallsyms(kallsyms) :
			  symbol_table_of_elf(kernel->bytes, NULL);
}
