// SPDX-License-Identifier: GPL-2.0-only
#include "src/model/compare.h"

#include <string.h>

#include "src/base/each.h"

#define CONTEXT_EVENTS 2

const struct event *stream_at(const GArray *events, guint index)
{
	return index < events->len ? &g_array_index(events, struct event, index) : NULL;
}

bool events_agree(const struct event *want, const struct event *got)
{
	return want && got && want->kind == got->kind && want->text == got->text &&
	       !event_wrong_fields(want, got) &&
	       (!want->message ||
		g_regex_match_simple(want->pattern ?: want->message, got->message ?: "",
				     G_REGEX_RAW | G_REGEX_DOTALL, 0));
}

guint streams_first_difference(const GArray *want, const GArray *got)
{
	guint index = 0;

	while (events_agree(stream_at(want, index), stream_at(got, index)))
		index++;
	return index;
}

static void add_line(GStrvBuilder *lines, const char *sign, const struct event *event,
		     uint64_t fields)
{
	g_autofree char *text = event ? event_describe(event, fields) : g_strdup("(nothing)");
	g_autofree char *line = g_strdup_printf("  %s %s", sign, text);

	g_strv_builder_add(lines, line);
}

/* A place or a kind of branch that nothing demands is no difference. */
static struct event as_demanded(const struct event *wanted, const struct event *found)
{
	struct event event = *found;

	if (wanted && wanted->kind == found->kind && !(wanted->known & (FIELD_IP | FIELD_SYMBOL)))
		event.known &= ~(uint64_t)(FIELD_IP | FIELD_SYMBOL);
	if (wanted && !(wanted->known & FIELD_FLAGS))
		event.flags = wanted->flags;
	return event;
}

/* Where two lines differ anyway, more fields would be noise, but for a call trace's. */
uint64_t streams_differing_fields(const GArray *want, const GArray *got)
{
	guint index = streams_first_difference(want, got);
	const struct event *wanted = stream_at(want, index), *found = stream_at(got, index);
	g_autofree char *a = NULL, *b = NULL;
	struct event shown;

	if (!wanted || !found || wanted->kind != found->kind)
		return 0;
	shown = as_demanded(wanted, found);
	a = event_describe(wanted, 0);
	b = event_describe(&shown, 0);
	return event_wrong_fields(wanted, &shown) &
	       (strcmp(a, b) ? FIELD_DEPTH | FIELD_LABEL : FIELDS_ALL);
}

GStrv streams_explain(const GArray *want, const GArray *got)
{
	g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
	guint index = streams_first_difference(want, got);
	const struct event *wanted = stream_at(want, index), *found = stream_at(got, index);
	struct event shown = found ? as_demanded(wanted, found) : (struct event){ 0 };
	g_autoptr(GString) heading = g_string_new(NULL);
	uint64_t fields = streams_differing_fields(want, got);

	g_string_printf(heading, "event %u of %u", index + 1, want->len);
	if (got->len != want->len)
		g_string_append_printf(heading, " (got %u)", got->len);
	g_strv_builder_add(lines, heading->str);

	for (guint i = index - MIN(index, CONTEXT_EVENTS); i < index; i++)
		add_line(lines, " ", stream_at(want, i), fields);
	add_line(lines, "-", wanted, fields);
	add_line(lines, "+", found ? &shown : NULL, fields);
	if (events_agree(stream_at(want, index + 1), stream_at(got, index + 1)))
		add_line(lines, " ", stream_at(want, index + 1), fields);
	return g_strv_builder_end(lines);
}

const char *streams_difference_kind(const GArray *want, const GArray *got)
{
	guint index = streams_first_difference(want, got);
	const struct event *wanted = stream_at(want, index), *found = stream_at(got, index);
	g_autofree char *kind = NULL;

	if (events_bad_end(got))
		kind = g_strconcat("ends with ", events_bad_end(got)->text, NULL);
	else if (got->len < want->len)
		kind = g_strconcat("lacks ", event_class(wanted), NULL);
	else if (got->len > want->len)
		kind = g_strconcat("adds ", event_class(found), NULL);
	else if (wanted)
		kind = g_strdup_printf("misstates %s %#" G_GINT64_MODIFIER "x", event_class(wanted),
				       event_wrong_fields(wanted, found));
	return g_intern_string(kind);
}

const struct event *stream_as_wanted(const GArray *events, guint index, const GArray *want)
{
	const struct event *event = stream_at(events, index), *from_start = stream_at(want, index),
			   *from_end = stream_at(want, want->len - events->len + index);

	if (events_agree(from_start, event))
		return from_start;
	return events_agree(from_end, event) ? from_end : event;
}

GPtrArray *stream_dump(const GArray *events, const GArray *want)
{
	GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
	uint64_t fields[EVENT_EXIT + 1] = { 0 };

	array_for_each(const struct event, event, want)
		fields[event->kind] |= event->known & ~(uint64_t)FIELDS_SYMBOLS;
	for (guint i = 0; i < events->len; i++) {
		const struct event *event = stream_as_wanted(events, i, want);

		g_ptr_array_add(lines, event_describe(event, fields[event->kind]));
	}
	return lines;
}
