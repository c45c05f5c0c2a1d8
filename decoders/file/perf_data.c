// SPDX-License-Identifier: GPL-2.0-only
#include "decoders/file/perf_data.h"

#include <inttypes.h>

#include "decoders/file/perf_input.h"
#include "src/base/each.h"
#include "src/base/error.h"
#include "src/base/folder.h"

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

bool perf_data_damaged(struct perf_data *data, const struct perf_part *part, uint64_t offset,
		       GError **error, const char *format, ...)
{
	g_autofree char *cause = NULL;
	va_list args;

	va_start(args, format);
	cause = g_strdup_vprintf(format, args);
	va_end(args);
	if (!data->damage)
		data->damage =
			g_strdup_printf("%s: at offset %" PRIu64 ": %s", part->path, offset, cause);
	return data->salvaging || set_error(error, "%s", data->damage);
}

static uint8_t bytes_of(uint64_t fields)
{
	return (uint8_t)(sizeof(uint64_t) * (size_t)__builtin_popcountll(fields));
}

static void place_fields(struct perf_data_event *event)
{
	uint64_t type = event->attr.sample_type;
	uint8_t id_at;

	event->time_at =
		bytes_of(type & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID));
	id_at = event->time_at + bytes_of(type & (PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR));
	event->id_at = type & PERF_SAMPLE_IDENTIFIER ? 0 : id_at;
	event->head_bytes = id_at + bytes_of(type & (PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID |
						     PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD));
}

bool perf_data_add_event(struct perf_data *data, struct cursor bytes, struct cursor ids,
			 GError **error)
{
	struct perf_data_event *event;

	data->id_count += ids.left / sizeof(uint64_t);
	if (data->attrs->len == PERF_DATA_MAX_EVENTS || data->id_count > PERF_DATA_MAX_IDS)
		return set_error(error, "over the limit of %d events with %d ids",
				 PERF_DATA_MAX_EVENTS, PERF_DATA_MAX_IDS);
	event = g_new(struct perf_data_event, 1);
	*event = (struct perf_data_event){ .index = data->attrs->len,
					   .ids = ids.left / sizeof(uint64_t) };
	cursor_read(&bytes, &event->attr, MIN(bytes.left, sizeof(event->attr)));
	place_fields(event);
	data->branch_counters |= !!(event->attr.branch_sample_type & PERF_BRANCH_HAS_COUNTERS);
	g_ptr_array_add(data->attrs, event);
	while (ids.left >= sizeof(uint64_t)) {
		uint64_t id = cursor_u64(&ids);

		g_hash_table_insert(data->attr_by_id, g_memdup2(&id, sizeof(id)), event);
	}
	return true;
}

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

	cursor_read(table, &section, sizeof(section));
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

static const char *objection_to(struct cursor file)
{
	uint64_t magic;

	if (!file.left)
		return "the file is empty";
	magic = cursor_u64(&file);
	if (magic == GUINT64_SWAP_LE_BE(PERF_FILE_MAGIC))
		return "a perf.data of the other byte order (endianness), which is not read";
	if (magic == PERF_FILE_MAGIC_V1 || magic == GUINT64_SWAP_LE_BE(PERF_FILE_MAGIC_V1))
		return "a perf.data of the first format (PERFFILE), which is not read";
	return magic == PERF_FILE_MAGIC ? NULL : "not a perf.data: it does not begin with PERFILE2";
}

static bool read_header(struct perf_data *data, GError **error)
{
	struct perf_part *part = &g_array_index(data->parts, struct perf_part, 0);
	struct opening opening = { data, part, perf_part_bytes(part) };
	struct perf_file_header *header = &opening.header;
	struct cursor rest = opening.file;

	if (objection_to(rest))
		return refuse(&opening, 0, error, "%s", objection_to(rest));
	cursor_read(&rest, header, MIN(rest.left, sizeof(*header)));
	data->piped = header->size == PERF_PIPE_HEADER_SIZE;
	if (opening.file.left < (data->piped ? PERF_PIPE_HEADER_SIZE : sizeof(*header)))
		return refuse(&opening, opening.file.left, error,
			      "the file ends inside its header");
	if (data->piped) {
		cursor_take(&part->records, PERF_PIPE_HEADER_SIZE);
		return true;
	}
	if (header->size < sizeof(*header) || header->size > opening.file.left)
		return refuse(&opening, HEADER_FIELD(size), error,
			      "the header cannot have a size of %" PRIu64, header->size);
	return read_sections(&opening, error);
}

static void add_part(struct perf_data *data, const char *path, GBytes *bytes)
{
	struct perf_part part = { g_strdup(path), g_bytes_ref(bytes), .open_ended = true };

	part.records = perf_part_bytes(&part);
	g_array_append_val(data->parts, part);
}

static void part_clear(void *part)
{
	g_free(((struct perf_part *)part)->path);
	g_bytes_unref(((struct perf_part *)part)->bytes);
}

static bool map_part(struct perf_data *data, const char *path, GError **error)
{
	g_autoptr(GBytes) bytes = perf_input_map(path, error);

	if (bytes)
		add_part(data, path, bytes);
	return bytes;
}

static bool has_more_parts(const GPtrArray *names, guint mapped)
{
	guint count = 0;

	ptr_array_for_each(const char, name, names)
		if (g_regex_match_simple("^data(\\.[0-9]+)?$", name, G_REGEX_RAW, 0))
			count++;
	return count > mapped;
}

/* A directory has the header in "data", and bare records in "data.0", "data.1" and so on. */
static bool map_directory(struct perf_data *data, GError **error)
{
	g_autofree char *path = g_build_filename(data->path, "data", NULL);
	g_autoptr(GPtrArray) names = NULL;

	for (guint i = 0; g_file_test(path, G_FILE_TEST_IS_REGULAR); i++) {
		if (i > PERF_DATA_MAX_PARTS)
			return set_error(error, "%s: over the limit of %d files", data->path,
					 PERF_DATA_MAX_PARTS);
		if (!map_part(data, path, error))
			return false;
		g_free(path);
		path = g_strdup_printf("%s/data.%u", data->path, i);
	}
	if (!data->parts->len)
		return set_error(error, "%s: not a perf.data: a directory with no file named data",
				 data->path);
	if (!(names = folder_list(data->path, error)))
		return false;
	return !has_more_parts(names, data->parts->len) ||
	       set_error(error, "%s is missing, though later parts are there", path);
}

/* GLib's own hash for such keys lets whole families of ids collide. */
static guint hash_id(const void *id)
{
	return (guint)(*(const uint64_t *)id * 0x9e3779b97f4a7c15ULL >> 32);
}

static struct perf_data *data_new(const char *path, bool salvaging)
{
	struct perf_data *data = g_new0(struct perf_data, 1);

	data->path = g_strdup(path);
	data->salvaging = salvaging;
	data->parts = g_array_new(FALSE, FALSE, sizeof(struct perf_part));
	g_array_set_clear_func(data->parts, part_clear);
	data->attrs = g_ptr_array_new_with_free_func(g_free);
	data->attr_by_id = g_hash_table_new_full(hash_id, g_int64_equal, g_free, NULL);
	data->build_ids = g_array_new(FALSE, FALSE, sizeof(struct perf_record));
	return data;
}

static struct perf_data *open_path(const char *path, bool salvaging, GError **error)
{
	g_autoptr(PerfData) data = data_new(path, salvaging);

	data->directory = !g_str_equal(path, "-") && g_file_test(path, G_FILE_TEST_IS_DIR);
	if (!(data->directory ? map_directory(data, error) : map_part(data, path, error)))
		return NULL;
	return read_header(data, error) ? g_steal_pointer(&data) : NULL;
}

struct perf_data *perf_data_open(const char *path, GError **error)
{
	return open_path(path, false, error);
}

struct perf_data *perf_data_salvage(const char *path, GError **error)
{
	return open_path(path, true, error);
}

struct perf_data *perf_data_salvage_bytes(const char *name, GBytes *bytes, GError **error)
{
	g_autoptr(PerfData) data = data_new(name, true);

	add_part(data, name, bytes);
	return read_header(data, error) ? g_steal_pointer(&data) : NULL;
}

void perf_data_free(struct perf_data *data)
{
	g_free(data->path);
	g_free(data->damage);
	g_array_unref(data->parts);
	g_array_unref(data->build_ids);
	g_ptr_array_unref(data->attrs);
	g_hash_table_unref(data->attr_by_id);
	g_free(data);
}
