// SPDX-License-Identifier: GPL-2.0-only
#include "decoders/survey/survey.h"

#include <inttypes.h>

#include "decoders/file/features.h"
#include "decoders/survey/survey_topic.h"
#include "src/base/each.h"
#include "src/base/error.h"
#include "src/base/text.h"

#define PROGRESS_BYTES (32 << 20)
#define DIRECT_TYPES 128

static const struct survey_topic *const topics[] = { &times_topic, &switches_topic, &counters_topic,
						     &trace_topic };

#define TOPICS G_N_ELEMENTS(topics)

struct surveying {
	struct survey *survey;
	void *states[TOPICS];
	uint64_t counts[DIRECT_TYPES]; /* higher types go straight to survey->records */
	struct perf_glance glance;
	uint64_t unreadable;
	char *first_unreadable;
	survey_progress *progress;
	uint64_t done, told, total;
};

void survey_add_flaw(struct survey *survey, const char *format, ...)
{
	g_autofree char *text = NULL;
	va_list args;

	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	g_ptr_array_add(survey->flaws, text_printable(text));
}

char *survey_place(const struct perf_record *record)
{
	if (record->part)
		return g_strdup_printf("offset %" PRIu64 " of data.%u", record->offset,
				       record->part - 1);
	return g_strdup_printf("offset %" PRIu64, record->offset);
}

bool survey_has_option(const struct survey *survey, const char *option)
{
	size_t length = strlen(option);

	list_for_each(word, survey->command)
		if (!strncmp(*word, option, length) && (!(*word)[length] || (*word)[length] == '='))
			return true;
	return false;
}

bool survey_is_excerpt(const struct survey *survey)
{
	return survey_has_option(survey, "--switch-output") ||
	       survey_has_option(survey, "--switch-output-event");
}

uint64_t survey_count(const struct survey *survey, uint32_t type)
{
	array_for_each(const struct survey_count, count, survey->records)
		if (count->type == type)
			return count->count;
	return 0;
}

static bool count_high_type(struct survey *survey, uint32_t type, GError **error)
{
	array_for_each(struct survey_count, count, survey->records)
		if (count->type == type)
			return ++count->count;
	if (survey->records->len == SURVEY_MAX_UNKNOWN_TYPES)
		return set_error(error, "over the limit of %d unknown types of record",
				 SURVEY_MAX_UNKNOWN_TYPES);
	g_array_append_vals(survey->records, &(struct survey_count){ type, 1 }, 1);
	return true;
}

/* Parses @record, and keeps the first complaint of all for a flaw. */
static bool parse(struct surveying *surveying, const struct perf_record *record,
		  struct perf_sample *sample)
{
	g_autoptr(GError) error = NULL;
	g_autofree char *place = NULL;

	if (perf_sample_parse(surveying->survey->data, record, sample,
			      surveying->unreadable ? NULL : &error))
		return true;
	if (!surveying->unreadable++) {
		place = survey_place(record);
		surveying->first_unreadable = g_strdup_printf("%s: %s", place, error->message);
	}
	return false;
}

/* Returns whether that was all there is to do for it. */
static bool count_sample(struct surveying *surveying, const struct perf_record *record)
{
	struct perf_glance *glance = &surveying->glance;
	struct survey *survey = surveying->survey;
	struct survey_times *times = &survey->times;
	struct survey_event *event;

	if (!perf_sample_glance(survey->data, record, glance))
		return false;
	event = survey_event(survey, glance->attr);
	event->samples++;
	event->period += glance->period;
	survey->sampled_trace += glance->aux_bytes;
	if (glance->time) {
		times->first = MIN(times->first ?: glance->time, glance->time);
		times->round_last = MAX(times->round_last, glance->time);
	}
	return !(glance->attr->sample_type & PERF_SAMPLE_READ);
}

/* Only records that the kernel alone writes: those that perf makes up may lack a proper sample id.
 */
static bool take_fields(struct surveying *surveying, const struct perf_record *record,
			struct perf_sample *fields)
{
	switch (record->header.type) {
	case PERF_RECORD_SAMPLE:
	case PERF_RECORD_SWITCH:
	case PERF_RECORD_SWITCH_CPU_WIDE:
	case PERF_RECORD_READ:
	case PERF_RECORD_AUX:
		return parse(surveying, record, fields);
	case PERF_RECORD_EXIT:
	case PERF_RECORD_COMM:
		return perf_sample_parse(surveying->survey->data, record, fields, NULL);
	default:
		return false;
	}
}

G_GNUC_NO_INLINE static bool take_closely(struct surveying *surveying,
					  const struct perf_record *record, GError **error)
{
	struct survey *survey = surveying->survey;
	struct cursor body = record->body;
	struct perf_sample fields;
	bool has_fields = take_fields(surveying, record, &fields);

	if (record->header.type == PERF_RECORD_LOST) {
		cursor_take(&body, sizeof(uint64_t));
		survey->losses.records += cursor_u64(&body);
	} else if (record->header.type == PERF_RECORD_LOST_SAMPLES) {
		survey->losses.samples += cursor_u64(&body);
	}
	for (size_t i = 0; i < TOPICS; i++)
		if (!topics[i]->take(survey, surveying->states[i], record,
				     has_fields ? &fields : NULL, error))
			return false;
	return true;
}

static bool take_record(const struct perf_record *record, void *context, GError **error)
{
	struct surveying *surveying = context;
	uint32_t type = record->header.type;

	if (!record->inflated)
		surveying->done += record->header.size + record->payload.left;
	if (surveying->done - surveying->told > PROGRESS_BYTES && surveying->progress) {
		surveying->told = surveying->done;
		surveying->progress(surveying->done, surveying->total);
	}
	if (type >= DIRECT_TYPES)
		return count_high_type(surveying->survey, type, error);
	surveying->counts[type] += !record->cut;
	return (type == PERF_RECORD_SAMPLE && count_sample(surveying, record)) ||
	       take_closely(surveying, record, error);
}

static int compare_types(const void *left, const void *right)
{
	const struct survey_count *a = left, *b = right;

	return (a->type > b->type) - (a->type < b->type);
}

static void conclude(struct surveying *surveying)
{
	struct survey *survey = surveying->survey;
	const struct perf_data *data = survey->data;

	for (uint32_t type = 0; type < DIRECT_TYPES; type++)
		if (surveying->counts[type])
			g_array_append_vals(survey->records,
					    &(struct survey_count){ type, surveying->counts[type] },
					    1);
	g_array_sort(survey->records, compare_types);
	g_array_set_size(survey->events, data->attrs->len);
	survey->command = feature_command(data);
	if (data->damage)
		survey_add_flaw(survey, "%s", data->damage);
	else if (!data->attrs->len)
		survey_add_flaw(survey, "the pipe ends before it describes any event");
	if (surveying->unreadable)
		survey_add_flaw(survey, "unreadable records: %" PRIu64 ", the first at %s",
				surveying->unreadable, surveying->first_unreadable);
	g_free(surveying->first_unreadable);
	for (size_t i = 0; i < TOPICS; i++) {
		topics[i]->end(survey, surveying->states[i]);
		g_free(surveying->states[i]);
	}
}

struct survey *survey_data(struct perf_data *data, survey_progress *progress, GError **error)
{
	g_autoptr(Survey) survey = g_new0(struct survey, 1);
	struct surveying surveying = { .survey = survey, .progress = progress };
	bool walked;

	survey->data = data;
	survey->records = g_array_new(FALSE, FALSE, sizeof(struct survey_count));
	survey->events = g_array_new(FALSE, TRUE, sizeof(struct survey_event));
	survey->streams = g_array_new(FALSE, FALSE, sizeof(struct survey_stream));
	survey->flaws = g_ptr_array_new_with_free_func(g_free);
	array_for_each(const struct perf_part, part, data->parts)
		surveying.total += part->records.left;
	for (size_t i = 0; i < TOPICS; i++) {
		surveying.states[i] = g_malloc0(topics[i]->size);
		topics[i]->begin(survey, surveying.states[i]);
	}
	walked = perf_data_walk(data, take_record, &surveying, error);
	conclude(&surveying);
	return walked ? g_steal_pointer(&survey) : NULL;
}

struct survey *survey_file(const char *path, GError **error)
{
	struct perf_data *data = perf_data_salvage(path, error);

	return data ? survey_data(data, NULL, error) : NULL;
}

void survey_free(struct survey *survey)
{
	perf_data_free(survey->data);
	g_array_unref(survey->records);
	g_array_unref(survey->events);
	g_array_unref(survey->streams);
	g_strfreev(survey->command);
	g_ptr_array_unref(survey->flaws);
	g_free(survey);
}
