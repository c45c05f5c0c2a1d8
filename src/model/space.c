// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/space.h"

#include "src/base/each.h"
#include "src/base/text.h"

struct space *space_new(void)
{
	struct space *space = g_new0(struct space, 1);

	space->images = g_ptr_array_new_with_free_func((GDestroyNotify)image_free);
	space->mappings = g_array_new(FALSE, FALSE, sizeof(struct mapping));
	return space;
}

void space_free(struct space *space)
{
	g_ptr_array_unref(space->images);
	g_array_unref(space->mappings);
	g_free(space);
}

void space_load(struct space *space, struct image *image, uint64_t bias)
{
	g_ptr_array_add(space->images, image);
	space_map(space, image, bias);
}

void space_map(struct space *space, const struct image *image, uint64_t bias)
{
	array_for_each(const struct segment, segment, image->segments) {
		uint64_t lead = segment->offset % PAGE_BYTES;
		struct mapping mapping = {
			.start = bias + segment->address - lead,
			.size = (lead + segment->file_size + PAGE_BYTES - 1) / PAGE_BYTES *
				PAGE_BYTES,
			.offset = segment->offset - lead,
			.bias = bias,
			.image = image,
		};

		if (segment->executable)
			g_array_append_val(space->mappings, mapping);
	}
}

const struct image *space_program(const struct space *space)
{
	return space->images->pdata[0];
}

const struct mapping *space_mapping_at(const struct space *space, uint64_t address)
{
	array_for_each(const struct mapping, mapping, space->mappings)
		if (address - mapping->start < mapping->size)
			return mapping;
	return NULL;
}

struct range space_function(const struct space *space, const char *name)
{
	array_for_each(const struct mapping, mapping, space->mappings) {
		const struct symbol *symbol = image_symbol_named(mapping->image, name);

		if (symbol)
			return (struct range){ mapping->bias + symbol->address, symbol->size };
	}
	return (struct range){ 0 };
}

const uint8_t *mapping_bytes(const struct mapping *mapping, size_t *size)
{
	const uint8_t *file = g_bytes_get_data(mapping->image->bytes, size);

	*size = MIN(*size - mapping->offset, mapping->size);
	return file + mapping->offset;
}

static bool find_function(const struct space *space, uint64_t address, const char **name,
			  uint64_t *offset)
{
	const struct mapping *mapping = space_mapping_at(space, address);
	const struct symbol *symbol =
		mapping ? image_symbol_at(mapping->image, address - mapping->bias) : NULL;

	if (!symbol || range_holds(space->unreported, address))
		return false;
	*name = symbol->name;
	*offset = address - mapping->bias - symbol->address;
	return true;
}

void space_symbolize(const struct space *space, struct event *event)
{
	if (event->known & FIELD_IP &&
	    find_function(space, event->ip, &event->symbol, &event->offset))
		event->known |= FIELD_SYMBOL | FIELD_OFFSET;
	if (event->kind == EVENT_BRANCH &&
	    find_function(space, event->addr, &event->target, &event->target_offset))
		event->known |= FIELD_TARGET | FIELD_TARGET_OFFSET;
}

void space_add_code(const struct space *space, struct event *event, unsigned int size)
{
	const struct mapping *mapping = space_mapping_at(space, event->ip);
	g_autofree char *text = NULL;
	const uint8_t *code;
	size_t in_file;

	if (!mapping || !size)
		return;
	code = mapping_bytes(mapping, &in_file) + (event->ip - mapping->start);
	text = text_hex(code, size);
	event->known |= FIELD_CODE;
	event->code = g_intern_string(text);
}
