// SPDX-License-Identifier: GPL-2.0-only
#include "decoders/features.h"

#include "src/base/each.h"

/* The text up to the first NUL. NULL if there are no bytes. */
static char *text_of(struct cursor bytes)
{
	const char *text = (const char *)bytes.at;

	return bytes.left ? g_strndup(text, strnlen(text, bytes.left)) : NULL;
}

static char *take_string(struct cursor *bytes)
{
	return text_of(cursor_take(bytes, cursor_u32(bytes)));
}

char *feature_string(const struct perf_data *data, enum perf_feature feature)
{
	struct cursor bytes = data->features[feature];
	g_autofree char *text = take_string(&bytes);

	return text && *text ? g_steal_pointer(&text) : NULL;
}

static void add_build_id(GHashTable *ids, const struct perf_record *record)
{
	struct cursor body = record->body;
	struct perf_build_id entry;
	size_t size = sizeof(entry.id);
	GString *hex;

	cursor_read(&body, &entry, sizeof(entry));
	if (!body.left)
		return;
	if (record->header.misc & PERF_BUILD_ID_HAS_SIZE)
		size = MIN(size, entry.size);
	hex = g_string_new(NULL);
	for (size_t i = 0; i < size; i++)
		g_string_append_printf(hex, "%02x", entry.id[i]);
	g_hash_table_insert(ids, text_of(body), g_string_free(hex, FALSE));
}

GHashTable *feature_build_ids(const struct perf_data *data)
{
	GHashTable *ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	struct cursor table = data->features[PERF_FEATURE_BUILD_ID];
	struct perf_record entry;

	for (int i = 0; i < PERF_DATA_MAX_BUILD_IDS && perf_record_take(&table, &entry); i++)
		add_build_id(ids, &entry);
	array_for_each(const struct perf_record, record, data->build_ids)
		add_build_id(ids, record);
	return ids;
}
