// SPDX-License-Identifier: GPL-2.0-only
/* Reads the listings that perf prints about a whole file. Lines about other things are passed over.
 */
#include <linux/perf_event.h>
#include <string.h>

#include "decoders/output/lines.h"
#include "decoders/output/perf_output.h"
#include "src/base/each.h"

static bool read_record_heading(const GMatchInfo *match, GArray *events)
{
	events_add(events, &(struct event){ .kind = EVENT_SAMPLE });
	return true;
}

static bool read_counter_line(const GMatchInfo *match, GArray *events)
{
	struct event *event =
		events->len ? &g_array_index(events, struct event, events->len - 1) : NULL;

	if (!event || event->known & FIELD_COUNT)
		return false;
	match_field(match, "enabled", 16, event, FIELD_ENABLED, &event->enabled);
	match_field(match, "running", 16, event, FIELD_RUNNING, &event->running);
	match_field(match, "count", 16, event, FIELD_COUNT, &event->count);
	return true;
}

void read_dumped_counters(char *text, GArray *events)
{
	static const struct line_form forms[] = {
		{ "PERF_RECORD_SAMPLE\\(", read_record_heading },
		{ "^\\.+ (time enabled (?<enabled>\\w+)|time running (?<running>\\w+)|id \\w+, value (?<count>\\w+))",
		  read_counter_line },
		{ 0 },
	};

	lines_read(text, forms, false, events);
}

static bool read_header_line(const GMatchInfo *match, GArray *events)
{
	events_add_text(events, EVENT_FACT, "%s: %s", match_text(match, "name"),
			match_text(match, "value"));
	return true;
}

void read_header_times(char *text, GArray *events)
{
	static const struct line_form forms[] = {
		{ "^# (?<name>time of \\w+ sample|sample duration) : +(?<value>\\S.*)$",
		  read_header_line },
		{ 0 },
	};

	lines_read(text, forms, false, events);
}

static bool read_report_row(const GMatchInfo *match, GArray *events)
{
	struct event event = { .kind = EVENT_SAMPLE,
			       .known = FIELD_SYMBOL,
			       .symbol = match_text(match, "symbol") };

	match_field(match, "count", 10, &event, FIELD_COUNT, &event.count);
	events_add(events, &event);
	return true;
}

void read_report_rows(char *text, GArray *events)
{
	static const struct line_form forms[] = {
		{ "^(?: +[\\d.]+%)+ +(?<count>\\d+) +\\[.\\] (?<symbol>\\S+)", read_report_row },
		{ 0 },
	};

	lines_read(text, forms, false, events);
}

/* The text after "@name: " in one event's line, or "" for a member that is zero and so left out. */
static const char *member(const char *line, const char *name)
{
	g_autofree char *key = g_strdup_printf(" %s: ", name);
	const char *found = strstr(line, key);

	return found ? found + strlen(key) : "";
}

/* @names are those of the bits, from bit 0 up. */
static uint64_t bits_named(const char *text, const char *const *names)
{
	g_autofree char *joined = g_strndup(text, strcspn(text, ","));
	g_auto(GStrv) words = g_strsplit(joined, "|", -1);
	uint64_t bits = 0;

	list_for_each(name, names)
		if (g_strv_contains((const char *const *)words, *name))
			bits |= 1ULL << (name - names);
	return bits;
}

void read_evlist(const char *text, GArray *attrs)
{
	static const char *const sample_bits[] = { "IP",     "TID",	  "TIME", "ADDR",
						   "READ",   "CALLCHAIN", "ID",	  "CPU",
						   "PERIOD", "STREAM_ID", "RAW",  NULL };
	static const char *const read_bits[] = { "TOTAL_TIME_ENABLED", "TOTAL_TIME_RUNNING", "ID",
						 "GROUP", NULL };
	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

	list_for_each(each, lines) {
		const char *line = *each;
		struct perf_event_attr attr = {
			.type = (uint32_t)g_ascii_strtoull(member(line, "type"), NULL, 0),
			.config = g_ascii_strtoull(member(line, "config"), NULL, 0),
			.bp_type = (uint32_t)g_ascii_strtoull(member(line, "bp_type"), NULL, 0),
			.sample_type = bits_named(member(line, "sample_type"), sample_bits),
			.read_format = bits_named(member(line, "read_format"), read_bits),
			.context_switch = *member(line, "context_switch") == '1',
		};

		if (*member(line, "size"))
			g_array_append_val(attrs, attr);
	}
}
