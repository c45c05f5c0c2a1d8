/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "src/model/event.h"

/*
 * Whether @got is what @want demands: of the same kind and text, with every field that @want knows.
 * An expected message is a pattern that must occur in perf's. NULL agrees with nothing.
 */
bool events_agree(const struct event *want, const struct event *got);

/* NULL past the end. */
const struct event *stream_at(const GArray *events, guint index);

/* How many events agree, from the start. */
guint streams_first_difference(const GArray *want, const GArray *got);

/* For streams that do not agree: the first difference and the events around it, one line each. */
GStrv streams_explain(const GArray *want, const GArray *got);

/*
 * The kind of their first difference, such as "lacks return", with no place or value. So it stays
 * the same when the run is cut down. Interned.
 */
const char *streams_difference_kind(const GArray *want, const GArray *got);

/* Event @index of @events; or the one of @want that it agrees with, counted from either end. */
const struct event *stream_as_wanted(const GArray *events, guint index, const GArray *want);

/* A line for each of @events, with the fields that @want has. Those that agree read alike. */
GPtrArray *stream_dump(const GArray *events, const GArray *want);

/* The fields that must be shown for the first difference to be seen. */
uint64_t streams_differing_fields(const GArray *want, const GArray *got);
