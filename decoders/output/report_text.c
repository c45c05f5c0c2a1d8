// SPDX-License-Identifier: GPL-2.0-only
/* Reads the listings that perf prints about a whole file. Lines about other things are passed over.
 */
#include <linux/perf_event.h>
#include <string.h>

#include "decoders/output/layout.h"
#include "decoders/output/lines.h"
#include "decoders/output/perf_output.h"
#include "src/base/each.h"

#define DUMPED(name, group) MAYBE(name "\\W+(?:0x)?(?<" group ">[0-9a-f]+)\\b")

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
		return event;
	match_field(match, "enabled", 16, event, FIELD_ENABLED, &event->enabled);
	match_field(match, "running", 16, event, FIELD_RUNNING, &event->running);
	match_field(match, "count", 16, event, FIELD_COUNT, &event->count);
	return true;
}

static void read_counters(char *text, GArray *events)
{
	static const struct line_form forms[] = {
		{ TWICE("PERF_RECORD_SAMPLE|\\.{5} ") },
		{ "PERF_RECORD_SAMPLE\\b", read_record_heading },
		{ "^\\.{3,}(?=.*(?:enabled|running|value)\\W+[0-9a-f])" DUMPED("enabled", "enabled")
			  DUMPED("running", "running") DUMPED("value", "count"),
		  read_counter_line },
		{ 0 },
	};

	lines_read(text, forms, COUNTER_LINE, events);
}

const struct perf_output dumped_counters = { read_counters, &counter_layout, "PERF_RECORD_" };

static bool read_header_line(const GMatchInfo *match, GArray *events)
{
	const char *which = match_text(match, "which"), *value = match_text(match, "value");

	if (which)
		events_add_fact(events, "time of %s sample: %s",
				g_ascii_tolower(*which) == 'f' ? "first" : "last", value);
	else
		events_add_fact(events, "sample duration: %s ms", value);
	return true;
}

static void read_header_times(char *text, GArray *events)
{
	static const struct line_form forms[] = {
		{ TWICE("# ") },
		{ "(?i)^#[^:]*(?<which>first|last)[ _]sample[^:]*:\\D*(?<value>\\d+\\.\\d{6})",
		  read_header_line },
		{ "(?i)^#[^:]*sample[ _]duration[^:]*:\\D*(?<value>\\d+\\.\\d{3})\\d* *ms",
		  read_header_line },
		{ 0 },
	};

	lines_read(text, forms, SAMPLE_TIME_LINE, events);
}

const struct perf_output header_times = { read_header_times, &header_layout, "#" };

static bool read_report_row(const GMatchInfo *match, GArray *events)
{
	struct event event = { .kind = EVENT_SAMPLE,
			       .known = FIELD_SYMBOL,
			       .symbol = match_text(match, "symbol") };

	if (!event.symbol[strspn(event.symbol, "0x")])
		event.symbol = NULL;
	match_field(match, "count", 10, &event, FIELD_COUNT, &event.count);
	events_add(events, &event);
	return true;
}

/* How many columns come before "Samples" in the heading. Two blanks part them. */
static unsigned int columns_before_count(const char *text)
{
	g_autoptr(GRegex) regex = g_regex_new("^# +(?<before>.+?)  +Samples  ",
					      G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	g_auto(GStrv) columns = NULL;

	if (!g_regex_match(regex, text, 0, &match))
		return 1;
	columns = g_regex_split_simple("  +", match_text(match, "before"), G_REGEX_RAW, 0);
	return g_strv_length(columns);
}

static void read_report_rows(char *text, GArray *events)
{
	g_autofree char *row = g_strdup_printf(
		"^(?!#)" ANYWHERE("\\[.\\] +(?<symbol>\\S+)") " *(?:\\S+ +){%u}(?<count>\\d+) ",
		columns_before_count(text));
	const struct line_form forms[] = { { TWICE("\\[.\\] ") }, { row, read_report_row }, { 0 } };

	lines_read(text, forms, "^\\s*[\\d.]+%|^[^#].*\\[.\\] ", events);
}

const struct perf_output report_rows = { read_report_rows, &report_layout, "#" };

/* The text after @name in one event's line, or "" for a member that is zero and so left out. */
static const char *member(const char *line, const char *name)
{
	g_autofree char *pattern = g_strdup_printf("\\b%s *[:=] *(?<value>[\\w|]+)", name);
	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	return g_regex_match(regex, line, 0, &match) ? match_text(match, "value") : "";
}

/* @names are those of the bits, from bit 0 up. */
static uint64_t bits_named(const char *text, const char *const *names)
{
	g_auto(GStrv) words = g_strsplit(text, "|", -1);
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

		if (*member(line, "size") && *member(line, "sample_type"))
			g_array_append_val(attrs, attr);
	}
}

static void find_unreadable_attrs(char *text, GArray *events)
{
	static const struct line_form forms[] = {
		{ TWICE("\\bsample_type\\b") },
		{ "\\bsize *[:=] *\\d.*\\bsample_type *[:=]", line_pass_over },
		{ 0 },
	};

	lines_read(text, forms, "^[^#].*\\b(sample_type|read_format|config *[:=] *0x)", events);
}

const struct perf_output event_list = { find_unreadable_attrs, &attr_layout, "sample_type" };
