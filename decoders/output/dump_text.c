// SPDX-License-Identifier: GPL-2.0-only
/* Reads the packets of a trace from what -D prints. */
#include <string.h>

#include "decoders/output/layout.h"
#include "decoders/output/lines.h"
#include "decoders/output/perf_output.h"

const char *dumped_bytes(const char *hex)
{
	g_autoptr(GString) bytes = g_string_new(hex);

	g_string_replace(bytes, " ", "", 0);
	while (g_str_has_suffix(bytes->str, "00"))
		g_string_truncate(bytes, bytes->len - 2);
	return g_intern_string(bytes->str);
}

static bool read_packet(const GMatchInfo *match, GArray *events)
{
	struct event event = { EVENT_PACKET, FIELD_PAYLOAD | FIELD_CODE, match_text(match, "name"),
			       .code = dumped_bytes(match_text(match, "bytes")) };
	const char *bits = match_text(match, "bits");

	match_field(match, "position", 16, &event, FIELD_POSITION, &event.position);
	match_field(match, "number", 16, &event, FIELD_PAYLOAD, &event.payload);
	for (event.payload |= !!bits; bits && *bits; bits++)
		event.payload = event.payload << 1 | (*bits == 'T');
	if (!g_str_equal(event.text, "PAD"))
		events_add(events, &event);
	return true;
}

/* The raw bytes of each record are dumped in much the same form, but with four digits of offset. */
static void read_packets(char *text, GArray *events)
{
	static const struct line_form forms[] = {
		{ TWICE("\\b[0-9a-f]{8}:  ") },
		/* The debug log lists instructions in the same form. */
		{ "  (Other|Call|Ret|Jcc|Jmp|Loop|IRet|Int|Syscall|Sysret)\\b", line_pass_over },
		{ "^\\W*(?:0x)?(?<position>[0-9a-f]{8,}):(?<bytes>(?: +[0-9a-f]{2}\\b)+).*? (?<name>[A-Z][\\w.]*)"
		  "(?:.*? (?<bits>[TN]+)(?= |$)|(?:.* Payload|.* Vector|.*?)\\W0x(?<number>[0-9a-f]+))?",
		  read_packet },
		{ 0 },
	};

	lines_read(text, forms, PACKET_LINE, events);
}

const struct perf_output dumped_packets = { read_packets, &packet_layout };

static bool read_etm_packet(const GMatchInfo *match, GArray *events)
{
	struct event event = { EVENT_PACKET, .text = match_text(match, "name") };

	match_field(match, "address", 16, &event, FIELD_PAYLOAD, &event.payload);
	events_add(events, &event);
	return true;
}

static void read_etm_packets(char *text, GArray *events)
{
	static const struct line_form forms[] = {
		{ TWICE(ETM_PACKET_LINE) },
		{ "\\bI_(?<name>(?:TRACE_|EXCEPT_)?[A-Z]+)" MAYBE(
			  "Addr=0x(?<address>[[:xdigit:]]+)"),
		  read_etm_packet },
		{ 0 },
	};

	lines_read(text, forms, ETM_PACKET_LINE, events);
}

const struct perf_output dumped_etm_packets = { read_etm_packets, &etm_packet_layout };
