// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/image.h"

#include <stdlib.h>

#include "src/base/each.h"

const char *arch_name(enum arch arch)
{
	return arch == ARCH_ARM64 ? "arm64" : "x86_64";
}

const char *arch_machine(enum arch arch)
{
	return arch == ARCH_ARM64 ? "aarch64" : "x86_64";
}

struct image *image_new(const char *path, GBytes *bytes)
{
	struct image *image = g_new0(struct image, 1);

	image->path = g_strdup(path);
	image->bytes = bytes;
	image->segments = g_array_new(FALSE, FALSE, sizeof(struct segment));
	image->symbols = g_array_new(FALSE, FALSE, sizeof(struct symbol));
	return image;
}

struct image *image_copy(const struct image *image)
{
	struct image *copy = g_memdup2(image, sizeof(*image));

	copy->path = g_strdup(image->path);
	copy->interpreter = g_strdup(image->interpreter);
	g_bytes_ref(copy->bytes);
	g_array_ref(copy->segments);
	g_array_ref(copy->symbols);
	return copy;
}

void image_free(struct image *image)
{
	g_free(image->path);
	g_free(image->interpreter);
	g_bytes_unref(image->bytes);
	g_array_unref(image->segments);
	g_array_unref(image->symbols);
	g_free(image);
}

const struct segment *image_code(const struct image *image)
{
	array_for_each(const struct segment, segment, image->segments)
		if (segment->executable)
			return segment;
	return NULL;
}

static int locate(const void *key, const void *element)
{
	uint64_t address = *(const uint64_t *)key;
	const struct symbol *symbol = element;

	return address < symbol->address ? -1 : address - symbol->address >= symbol->size;
}

const struct symbol *image_symbol_at(const struct image *image, uint64_t address)
{
	if (!image->symbols->len)
		return NULL;
	return bsearch(&address, image->symbols->data, image->symbols->len, sizeof(struct symbol),
		       locate);
}

const struct symbol *image_symbol_named(const struct image *image, const char *name)
{
	array_for_each(const struct symbol, symbol, image->symbols)
		if (g_str_equal(symbol->name, name))
			return symbol;
	return NULL;
}
