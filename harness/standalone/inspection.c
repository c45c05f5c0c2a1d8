// SPDX-License-Identifier: GPL-2.0-only
#include "harness/standalone/inspection.h"

#include <inttypes.h>

#include "decoders/file/features.h"
#include "decoders/file/perf_names.h"
#include "src/base/each.h"
#include "src/base/text.h"

/* Jansson's integers are signed. */
static json_t *number(uint64_t value)
{
	return json_integer((json_int_t)MIN(value, INT64_MAX));
}

static json_t *number_or_null(uint32_t value)
{
	return value == UINT32_MAX ? json_null() : number(value);
}

static json_t *text(const char *raw)
{
	g_autofree char *printable = raw ? text_printable(raw) : NULL;

	return raw ? json_string(printable) : json_null();
}

static json_t *name_of(const char *name, uint64_t value)
{
	return name ? json_string(name) : json_sprintf("UNKNOWN_%" PRIu64, value);
}

static json_t *name_bits(uint64_t bits, const char *(*name)(uint64_t bit))
{
	json_t *names = json_array();

	for (unsigned int bit = 0; bit < 64; bit++)
		if (bits >> bit & 1)
			json_array_append_new(names, name_of(name(bit), bit));
	return names;
}

static json_t *feature_text(const struct perf_data *data, enum perf_feature feature)
{
	g_autofree char *string = feature_string(data, feature);

	return text(string);
}

static json_t *describe_header(const struct file_checks *file)
{
	const struct perf_data *data = file->data;
	struct cursor cpus = data->features[PERF_FEATURE_NRCPUS];
	g_autofree char *command =
		file->command[0] ? text_shell_words((const char *const *)file->command) : NULL;

	return json_pack(
		"{so so so so so so so so}", "hostname", feature_text(data, PERF_FEATURE_HOSTNAME),
		"kernel", feature_text(data, PERF_FEATURE_OSRELEASE), "perf",
		feature_text(data, PERF_FEATURE_VERSION), "arch",
		feature_text(data, PERF_FEATURE_ARCH), "cpu",
		feature_text(data, PERF_FEATURE_CPUDESC), "cpuid",
		feature_text(data, PERF_FEATURE_CPUID), "cpus",
		cpus.left ? number(cursor_u32(&cpus)) : json_null(), "command", text(command));
}

static json_t *list_features(const struct perf_data *data)
{
	json_t *names = json_array();

	for (unsigned int bit = 0; bit < PERF_FEATURE_BITS; bit++)
		if (data->features[bit].at)
			json_array_append_new(names, name_of(perf_feature_name(bit), bit));
	return names;
}

static json_t *list_build_ids(const struct perf_data *data)
{
	g_autoptr(GHashTable) ids = feature_build_ids(data);
	g_autoptr(GList) files = g_list_sort(g_hash_table_get_keys(ids), (GCompareFunc)strcmp);
	json_t *object = json_object();

	for (GList *file = files; file; file = file->next) {
		g_autofree char *name = text_printable(file->data);

		json_object_set_new(object, name, text(g_hash_table_lookup(ids, file->data)));
	}
	return object;
}

static json_t *describe_counter(const struct file_checks_event *event)
{
	if (!event->counted)
		return json_null();
	return json_pack("{so so so so}", "value", number(event->value), "time_enabled",
			 number(event->enabled), "time_running", number(event->running), "scaled",
			 number(event->scaled));
}

static json_t *list_events(const struct file_checks *file)
{
	g_autoptr(GArray) leaders = feature_group_leaders(file->data);
	g_auto(GStrv) names = feature_event_names(file->data);
	guint named = g_strv_length(names);
	json_t *events = json_array();

	for (guint i = 0; i < file->events->len; i++) {
		const struct file_checks_event *event =
			&g_array_index(file->events, struct file_checks_event, i);
		const struct perf_event_attr *attr = file->data->attrs->pdata[i];

		json_array_append_new(
			events,
			json_pack("{so so so so so so so so so so so}", "name",
				  text(i < named ? names[i] : NULL), "type", number(attr->type),
				  "config", json_sprintf("0x%llx", attr->config),
				  attr->freq ? "frequency" : "period", number(attr->sample_period),
				  "sample_type",
				  name_bits(attr->sample_type, perf_sample_field_name),
				  "read_format", name_bits(attr->read_format, perf_read_field_name),
				  "ids", number(perf_event_of(attr)->ids), "leader",
				  number_or_null((uint32_t)g_array_index(leaders, int, i)),
				  "samples", number(event->samples), "period_sum",
				  number(event->period), "counter", describe_counter(event)));
	}
	return events;
}

static json_t *count_records(const struct file_checks *file)
{
	json_t *counts = json_object();

	array_for_each(const struct file_checks_count, count, file->records) {
		json_auto_t *name = name_of(perf_record_name(count->type), count->type);

		json_object_set_new(counts, json_string_value(name), number(count->count));
	}
	return counts;
}

/* Both 0 and all ones stand for no time. */
static json_t *describe_range(uint64_t first, uint64_t last)
{
	if (!last || last == UINT64_MAX)
		return json_null();
	return json_pack("{so so}", "first", number(first), "last", number(last));
}

static json_t *describe_switches(const struct file_checks_switches *switches)
{
	return json_pack("{so so so so so ss?}", "in", number(switches->in), "out",
			 number(switches->out), "preempted", number(switches->preempted), "judged",
			 number(switches->judged), "unpaired", number(switches->unpaired), "excuse",
			 switches->excuse);
}

static json_t *describe_losses(const struct file_checks_losses *losses)
{
	return json_pack("{so so so so so}", "records", number(losses->records), "samples",
			 number(losses->samples), "aux_truncated", number(losses->truncated),
			 "aux_partial", number(losses->partial), "aux_collided",
			 number(losses->collided));
}

static json_t *describe_trace(const struct file_checks *file)
{
	json_t *streams;

	if (!file->trace_type && !file->streams->len)
		return json_null();
	streams = json_array();
	array_for_each(const struct file_checks_stream, stream, file->streams)
		json_array_append_new(
			streams,
			json_pack("{so so so so so so so so*}", "idx", number_or_null(stream->idx),
				  "cpu", number_or_null(stream->cpu), "tid",
				  number_or_null(stream->tid), "records", number(stream->records),
				  "bytes", number(stream->bytes), "aux_records",
				  number(stream->aux_records), "truncated",
				  number(stream->truncated), "psbs",
				  file->trace_type == AUXTRACE_INTEL_PT ? number(stream->psbs) :
									  NULL));
	return json_pack("{so so so}", "kind",
			 name_of(perf_trace_name(file->trace_type), file->trace_type), "streams",
			 streams, "bytes_in_samples", number(file->sampled_trace));
}

json_t *inspection_new(const struct file_checks *file)
{
	const struct perf_data *data = file->data;
	json_t *flaws = json_array(), *defects = json_array();
	uint64_t bytes = 0;

	array_for_each(const struct perf_part, part, data->parts)
		bytes += g_bytes_get_size(part->bytes);
	ptr_array_for_each(const char, flaw, file->flaws)
		json_array_append_new(flaws, json_string(flaw));
	if (file->defect)
		json_array_append_new(defects, json_string(file->defect->name));
	return json_pack("{so ss so sb sb so so so so so so so so so so so so so}", "file",
			 text(data->path), "layout",
			 data->piped	 ? "pipe" :
			 data->directory ? "directory" :
					   "file",
			 "bytes", number(bytes), "compressed",
			 file_checks_count(file, PERF_RECORD_COMPRESSED) ||
				 file_checks_count(file, PERF_RECORD_COMPRESSED2),
			 "swapped", data->swapped, "header", describe_header(file), "features",
			 list_features(data), "build_ids", list_build_ids(data), "events",
			 list_events(file), "records", count_records(file), "sample_time",
			 describe_range(file->times.first, file->times.last), "header_sample_time",
			 describe_range(file->times.header_first, file->times.header_last),
			 "switches", describe_switches(&file->switches), "lost",
			 describe_losses(&file->losses), "trace", describe_trace(file), "damage",
			 text(data->damage), "flaws", flaws, "defects", defects);
}
