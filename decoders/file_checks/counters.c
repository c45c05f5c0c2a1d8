// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>

#include "decoders/file_checks/file_check.h"
#include "src/base/each.h"
#include "src/base/error.h"

/* The counters that samples, READ and STAT records read: their times, and their scaled counts. */

struct reading {
	uint64_t id;
	uint64_t task; /* 0 unless the id has a counter in each task */
	const struct perf_event_attr *attr;
	uint64_t value, enabled, running;
	bool spread; /* it is one task's counter on one of several CPUs */
};

struct counters {
	GHashTable *last;   /* the last reading of each */
	GHashTable *spread; /* the ids of spread ones, as the very keys of attr_by_id */
	uint64_t overruns;
	char *first_overrun;
};

static guint reading_hash(const void *key)
{
	const struct reading *reading = key;

	return (guint)((reading->id * 1000003 + reading->task) * 0x9e3779b97f4a7c15ULL >> 32);
}

static gboolean same_counter(const void *left, const void *right)
{
	const struct reading *a = left, *b = right;

	return a->id == b->id && a->task == b->task;
}

static void begin(struct file_checks *file, void *state)
{
	struct counters *counters = state;

	counters->last = g_hash_table_new_full(reading_hash, same_counter, g_free, NULL);
	counters->spread = g_hash_table_new(NULL, NULL);
}

static void check_times(struct counters *counters, const struct perf_record *record,
			uint64_t enabled, uint64_t running)
{
	g_autofree char *place = NULL;

	if (running <= enabled || counters->overruns++)
		return;
	place = file_checks_place(record);
	counters->first_overrun =
		g_strdup_printf("%s: %" PRIu64 " of %" PRIu64 " ns", place, running, enabled);
}

/* Counters only rise, so the last reading is the highest, in whatever order they come. */
static bool keep(struct counters *counters, const struct reading *reading, GError **error)
{
	struct reading *last = g_hash_table_lookup(counters->last, reading);

	if (!reading->attr)
		return true;
	if (!last && g_hash_table_size(counters->last) == FILE_CHECKS_MAX_COUNTERS)
		return set_error(error, "over the limit of %d counters", FILE_CHECKS_MAX_COUNTERS);
	if (!last)
		g_hash_table_add(counters->last, g_memdup2(reading, sizeof(*reading)));
	else if (reading->value >= last->value && reading->enabled >= last->enabled)
		*last = *reading;
	return true;
}

static bool take_readings(struct file_checks *file, void *state, const struct perf_record *record,
			  struct perf_sample *sample, GError **error)
{
	const struct event *event = &sample->event;
	struct counters *counters = state;
	bool timed = event->known & FIELD_ENABLED && event->known & FIELD_RUNNING;

	if (timed)
		check_times(counters, record, event->enabled, event->running);
	for (uint64_t i = 0; i < sample->read_count; i++) {
		struct perf_read read = perf_sample_next_read(sample);
		void *key, *attr = NULL;
		bool spread = g_hash_table_lookup_extended(file->data->attr_by_id, &read.id, &key,
							   &attr) &&
			      g_hash_table_contains(counters->spread, key);
		const struct reading reading = {
			.id = read.id,
			.task = spread || record->header.type == PERF_RECORD_READ ? event->tid : 0,
			.attr = attr || i ? attr : sample->attr,
			.value = read.value,
			.enabled = timed ? event->enabled : 0,
			.running = timed ? event->running : 0,
			.spread = spread,
		};

		if (!keep(counters, &reading, error))
			return false;
	}
	return true;
}

static void take_id_index(struct file_checks *file, struct counters *counters, struct cursor body)
{
	for (uint64_t count = cursor_u64(&body); count && body.left; count--) {
		struct {
			uint64_t id, idx;
			int64_t cpu, tid;
		} entry;
		void *key;

		cursor_read_numbers(&body, &entry, sizeof(entry), "8");
		if (entry.cpu != -1 && entry.tid != -1 &&
		    g_hash_table_lookup_extended(file->data->attr_by_id, &entry.id, &key, NULL))
			g_hash_table_add(counters->spread, key);
	}
}

/* What `perf stat record` writes. */
static bool take_stat(struct file_checks *file, struct counters *counters,
		      const struct perf_record *record, GError **error)
{
	struct cursor body = record->body;
	struct reading reading = { .id = cursor_u64(&body) };

	reading.attr = g_hash_table_lookup(file->data->attr_by_id, &reading.id);
	reading.task = cursor_u64(&body);
	reading.value = cursor_u64(&body);
	reading.enabled = cursor_u64(&body);
	reading.running = cursor_u64(&body);
	check_times(counters, record, reading.enabled, reading.running);
	return keep(counters, &reading, error);
}

static bool take_record(struct file_checks *file, void *state, const struct perf_record *record,
			struct perf_sample *fields, GError **error)
{
	if (record->header.type == PERF_RECORD_ID_INDEX)
		take_id_index(file, state, record->body);
	if (record->header.type == PERF_RECORD_STAT)
		return take_stat(file, state, record, error);
	return !fields || take_readings(file, state, record, fields, error);
}

static void add_reading(struct file_checks *file, const struct reading *reading)
{
	struct file_checks_event *event = file_checks_event(file, reading->attr);
	uint64_t enabled =
		reading->spread ? MAX(reading->enabled, reading->running) : reading->enabled;
	double scaled = reading->running ? (double)reading->value * (double)enabled /
						   (double)reading->running :
					   0;

	event->counted = true;
	event->value += reading->value;
	event->enabled += enabled;
	event->running += reading->running;
	event->scaled +=
		reading->running >= enabled ? reading->value : (uint64_t)MIN(scaled, 0x1p63);
}

/*
 * A task's counter on one CPU is enabled whenever the task runs anywhere. Scaling each by itself
 * would take migration for multiplexing, so they are first joined into one for the task.
 */
static void join(GHashTable *tasks, const struct reading *reading)
{
	struct reading key = *reading, *sum;

	key.id = perf_event_of(reading->attr)->index;
	sum = g_hash_table_lookup(tasks, &key);
	if (!sum) {
		g_hash_table_add(tasks, g_memdup2(&key, sizeof(key)));
		return;
	}
	sum->value += reading->value;
	sum->running += reading->running;
	sum->enabled = MAX(sum->enabled, reading->enabled);
}

static void end(struct file_checks *file, void *state)
{
	g_autoptr(GHashTable) tasks =
		g_hash_table_new_full(reading_hash, same_counter, g_free, NULL);
	struct counters *counters = state;
	struct reading *reading;
	GHashTableIter each;

	g_hash_table_iter_init(&each, counters->last);
	while (g_hash_table_iter_next(&each, (void **)&reading, NULL)) {
		if (reading->spread)
			join(tasks, reading);
		else
			add_reading(file, reading);
	}
	g_hash_table_iter_init(&each, tasks);
	while (g_hash_table_iter_next(&each, (void **)&reading, NULL))
		add_reading(file, reading);
	if (counters->overruns)
		file_checks_add_flaw(file,
				     "readings whose time_running exceeds time_enabled: %" PRIu64
				     ", the first at %s",
				     counters->overruns, counters->first_overrun);
	g_free(counters->first_overrun);
	g_hash_table_unref(counters->last);
	g_hash_table_unref(counters->spread);
}

const struct file_check counter_reads_check = { sizeof(struct counters), begin, take_record, end };
