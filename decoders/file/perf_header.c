// SPDX-License-Identifier: GPL-2.0-only
#include "decoders/file/perf_header.h"

#include <inttypes.h>

#include "decoders/file/perf_input.h"
#include "src/base/each.h"
#include "src/base/error.h"

/* The file with the header, while that is being read. */
struct opening {
	struct perf_data *data;
	struct perf_part *part;
	struct cursor file;
	struct perf_file_header header;
	uint64_t end; /* of the last section that has been met */
};

#define refuse(opening, offset, error, format, ...)                                   \
	set_error(error, "%s: at offset %" PRIu64 ": " format, (opening)->part->path, \
		  (uint64_t)(offset), ##__VA_ARGS__)

#define HEADER_FIELD(name) offsetof(struct perf_file_header, name)

static struct cursor slice(struct opening *opening, struct perf_section section)
{
	struct cursor bytes = cursor_slice(opening->file, section.offset, section.size);

	if (!bytes.overrun)
		opening->end = MAX(opening->end, section.offset + section.size);
	return bytes;
}

static struct cursor take_section(struct opening *opening, struct cursor *table)
{
	struct perf_section section;

	cursor_read_numbers(table, &section, sizeof(section), "8");
	return table->overrun ? *table : slice(opening, section);
}

static bool read_attrs(struct opening *opening, GError **error)
{
	const struct perf_file_header *header = &opening->header;
	struct cursor table = slice(opening, header->attrs);

	if (table.overrun)
		return refuse(opening, opening->file.left, error,
			      "the file ends before its events are described");
	if (!table.left || header->attr_size < PERF_ATTR_SIZE_VER0 + sizeof(struct perf_section))
		return refuse(opening, HEADER_FIELD(attr_size), error,
			      "the header describes no events");
	for (uint64_t at = header->attrs.offset; table.left; at += header->attr_size) {
		struct cursor attr =
			cursor_take(&table, header->attr_size - sizeof(struct perf_section));
		struct cursor ids = take_section(opening, &table);
		g_autoptr(GError) cause = NULL;

		if (ids.overrun)
			return refuse(opening, at, error,
				      "the description of event %u is cut short",
				      opening->data->attrs->len);
		if (!perf_data_add_event(opening->data, attr, ids, &cause))
			return refuse(opening, at, error, "%s", cause->message);
	}
	return true;
}

static bool read_features(struct opening *opening, struct cursor table, GError **error)
{
	struct perf_data *data = opening->data;
	uint64_t size = opening->file.left;

	for (unsigned int bit = 0; bit < PERF_FEATURE_BITS; bit++) {
		struct cursor feature;

		if (!(opening->header.features[bit / 64] >> bit % 64 & 1))
			continue;
		feature = take_section(opening, &table);
		if (!feature.overrun)
			data->features[bit] = feature;
		else if (!perf_data_damaged(data, opening->part, size, error,
					    "the file ends, and header feature %u is cut short",
					    bit))
			return false;
	}
	if (data->features[PERF_FEATURE_DIR_FORMAT].at && data->parts->len == 1 && data->salvaging)
		perf_data_damaged(
			data, opening->part, size, error,
			"the file ends, and the rest is in data.0 and so on: name their directory");
	opening->end = MAX(opening->end, size - table.left);
	/* Some tools that rewrite recordings pad the file to whole words. */
	if (data->salvaging && opening->end < size && size != (opening->end + 7) / 8 * 8)
		perf_data_damaged(data, opening->part, opening->end, error,
				  "the recording ends, and %" PRIu64 " stray bytes follow",
				  size - opening->end);
	return true;
}

static bool overlap(struct perf_section a, struct perf_section b)
{
	return a.offset < b.offset ? b.size && b.offset - a.offset < a.size :
				     a.size && a.offset - b.offset < b.size;
}

static bool read_sections(struct opening *opening, GError **error)
{
	struct perf_section records = opening->header.data;
	struct perf_part *part = opening->part;
	struct cursor rest = opening->file;
	bool unfinished;

	if (!read_attrs(opening, error))
		return false;
	if (records.offset < opening->header.size)
		return refuse(opening, HEADER_FIELD(data), error,
			      "the records begin inside the header");
	if (overlap(opening->header.attrs, records)) {
		part->records = (struct cursor){ 0 };
		return perf_data_damaged(
			opening->data, part, MAX(records.offset, opening->header.attrs.offset),
			error,
			"the header's events are written over the records, which cannot be read");
	}
	cursor_take(&rest, records.offset);
	unfinished = !records.size && rest.left;
	part->open_ended = unfinished || rest.overrun || records.size > rest.left;
	part->records = cursor_take(&rest, part->open_ended ? rest.left : records.size);
	if (!part->open_ended)
		return read_features(opening, rest, error);
	return perf_data_damaged(
		opening->data, part, opening->file.left, error, "%s",
		unfinished ? "the file ends unfinished: its header gives the records no size, "
			     "as when perf is killed" :
			     "the file is cut short: it ends before its records do");
}

/* The first format's magic is the same in either byte order, so there the header's size tells. */
static bool is_swapped(struct cursor file)
{
	uint64_t magic = cursor_u64(&file), size = cursor_u64(&file);

	return magic == GUINT64_SWAP_LE_BE(PERF_FILE_MAGIC) ||
	       (magic == PERF_FILE_MAGIC_V1 && size && !(uint32_t)size);
}

/* The bitmap is made of longs, so a 32-bit producer's swapped words have their halves exchanged. */
static void order_features(uint64_t *features)
{
	const uint64_t hostname = 1ULL << PERF_FEATURE_HOSTNAME;

	if (*features & hostname || !(*features >> 32 & hostname))
		return;
	for (unsigned int i = 0; i < PERF_FEATURE_BITS / 64; i++)
		features[i] = features[i] << 32 | features[i] >> 32;
}

static bool read_header(struct opening *opening, GError **error)
{
	struct perf_file_header *header = &opening->header;
	struct cursor rest = opening->file;

	if (!rest.left)
		return refuse(opening, 0, error, "the file is empty");
	if (!perf_is_magic(cursor_u64(&rest)))
		return refuse(opening, 0, error,
			      "not a perf.data: it does not begin with PERFILE2");
	opening->data->swapped = opening->file.swapped = is_swapped(opening->file);
	array_for_each(struct perf_part, part, opening->data->parts)
		part->records.swapped = opening->data->swapped;
	rest = opening->file;
	cursor_read_numbers(&rest, header, MIN(rest.left, sizeof(*header)), "8");
	if (rest.swapped)
		order_features(header->features);
	return true;
}

bool perf_header_read(struct perf_data *data, GError **error)
{
	struct perf_part *part = &g_array_index(data->parts, struct perf_part, 0);
	struct opening opening = { data, part, perf_part_bytes(part) };
	struct perf_file_header *header = &opening.header;
	size_t size = sizeof(*header);

	if (!read_header(&opening, error))
		return false;
	data->piped = header->size == PERF_PIPE_HEADER_SIZE;
	/* The earliest headers end before the features. */
	if (data->piped || header->size == HEADER_FIELD(features)) {
		size = header->size;
		memset(header->features, 0, sizeof(header->features));
	}
	if (opening.file.left < size)
		return refuse(&opening, opening.file.left, error,
			      "the file ends inside its header");
	if (data->piped) {
		cursor_take(&part->records, PERF_PIPE_HEADER_SIZE);
		return true;
	}
	if (header->size < size || header->size > opening.file.left)
		return refuse(&opening, HEADER_FIELD(size), error,
			      "the header cannot have a size of %" PRIu64, header->size);
	return read_sections(&opening, error);
}
