/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "decoders/file/perf_sample.h"
#include "decoders/survey/survey.h"

/* One matter that a survey looks into. Each has a file survey_*.c. */
struct survey_topic {
	size_t size; /* of its state, which begins as zeros */
	void (*begin)(struct survey *survey, void *state);
	/*
	 * Takes a record, with its @fields if it has any that can be read. For speed, it gets only
	 * those samples that read counters. It fails only at a limit.
	 */
	bool (*take)(struct survey *survey, void *state, const struct perf_record *record,
		     struct perf_sample *fields, GError **error);
	/* Fills in its part of the survey, adds its flaws, and frees what the state holds. */
	void (*end)(struct survey *survey, void *state);
};

extern const struct survey_topic times_topic, switches_topic, counters_topic, trace_topic;

void survey_add_flaw(struct survey *survey, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Where @record is, as "offset 264" or "offset 0 of data.1". */
char *survey_place(const struct perf_record *record);

/* Whether perf's command line has the word @option, alone or with "=value". */
bool survey_has_option(const struct survey *survey, const char *option);

/* Whether the file is one of a series, which perf cut at any moment. */
bool survey_is_excerpt(const struct survey *survey);

static inline struct survey_event *survey_event(struct survey *survey,
						const struct perf_event_attr *attr)
{
	unsigned int index = perf_event_of(attr)->index;

	if (index >= survey->events->len)
		g_array_set_size(survey->events, index + 1);
	return &g_array_index(survey->events, struct survey_event, index);
}
