// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "decoders/output/layout.h"
#include "decoders/output/lines.h"
#include "decoders/output/names.h"
#include "decoders/output/perf_output.h"
#include "src/base/each.h"
#include "src/model/perf_format.h"
#include "src/model/record.h"

/* The columns that dlfilter.c prints. */
enum column {
	EVENT,
	TYPE,
	CONFIG,
	BP_TYPE,
	PID,
	TID,
	CPU,
	TIME,
	IP,
	ADDR,
	FLAGS,
	PERIOD,
	INSNS,
	CYCLES,
	RAW_SIZE,
	RAW_HEADER,
	RAW_FIRST,
	RAW_SECOND,
	SYMBOL,
	OFFSET,
	TARGET,
	TARGET_OFFSET,
	CHAIN,
	BRANCHES,
	CODE,
	COLUMNS
};

/* Numbers in hex, parted by commas. */
static const struct u64_list *words_of(char *text)
{
	g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(uint64_t));

	for (; *text; text += !!*text)
		g_array_append_vals(words, &(uint64_t){ g_ascii_strtoull(text, &text, 16) }, 1);
	return u64_list_intern((const uint64_t *)words->data, words->len);
}

static const char *name_or_none(char *text)
{
	return *text ? name_restore(text) : NULL;
}

/* A file may lack the names of the events that stand for packets, so those go by their attr. */
static const char *event_name(const char *printed, uint64_t type, uint64_t config)
{
	return type == PERF_TYPE_SYNTH && config < G_N_ELEMENTS(synth_event_names) &&
			       g_str_has_prefix(printed, "unknown") ?
		       synth_event_names[config] :
		       printed;
}

static enum event_kind kind_named(const char *name)
{
	static const struct {
		const char *prefix;
		enum event_kind kind;
	} kinds[] = {
		{ "instructions", EVENT_INSTRUCTION },
		{ "branches", EVENT_BRANCH },
		{ "cbr", EVENT_CBR },
		{ "psb", EVENT_PSB },
		{ "cycles", EVENT_CYCLES },
		{ "pwr", EVENT_POWER },
		{ "exstop", EVENT_POWER },
		{ "mwait", EVENT_POWER },
		{ "transactions", EVENT_TRANSACTION },
		{ "ptwrite", EVENT_SYNTH },
		{ "evt", EVENT_SYNTH },
		{ "iflag", EVENT_SYNTH },
	};

	table_for_each(entry, kinds)
		if (*name == *entry->prefix && g_str_has_prefix(name, entry->prefix))
			return entry->kind;
	return EVENT_SAMPLE;
}

/* The raw data of the samples that stand for packets: see perf_synth_intel_* in perf's event.h. */
static void read_raw(struct event *event, const char *name, const uint64_t *number)
{
	uint64_t header = number[RAW_HEADER], nominal = header >> 16 & 0xff;

	if (event->kind == EVENT_CBR) {
		event->known |= FIELDS_CBR;
		event->ratio = header & 0xff;
		event->mhz = ((uint32_t)number[RAW_FIRST] + 500) / 1000;
		event->percent = nominal ? (100 * event->ratio + nominal / 2) / nominal : 0;
	} else if (event->kind == EVENT_PSB) {
		event->known |= FIELD_POSITION;
		event->position = number[RAW_FIRST];
	} else if (event->kind == EVENT_POWER || event->kind == EVENT_SYNTH) {
		event->known |= FIELD_HEADER | FIELD_PAYLOAD;
		event->text = g_intern_string(name);
		event->header = header;
		event->payload = number[RAW_FIRST];
		/* An event's data, if it has any, is a type and a value. The rest is left as it
		 * was. */
		if (g_str_equal(name, "evt"))
			event->payload = header >> 16 ? number[RAW_FIRST] + number[RAW_SECOND] : 0;
		if (g_str_equal(name, "iflag") && !(header & 2))
			event->payload = 0;
	}
}

/* Ends the column at *@row, and moves on to the next, or to NULL. Returns its value as a number. */
static uint64_t take_column(char **row)
{
	uint64_t number = 0;
	char *at;

	for (at = *row; *at && *at != '\t'; at++)
		number = number << 4 | (uint8_t)(*at <= '9' ? *at - '0' : *at - 'a' + 10);
	*row = *at ? at + 1 : NULL;
	*at = '\0';
	return number;
}

static bool read_row(char *row, GArray *events)
{
	uint64_t number[COLUMNS];
	char *text[COLUMNS];
	const char *name;
	struct event event;

	if (!*row)
		return true;
	for (enum column i = 0; i < COLUMNS; i++) {
		text[i] = row;
		if (!text[i])
			return false;
		number[i] = take_column(&row);
	}
	if (row)
		return false;
	name = event_name(text[EVENT], number[TYPE], number[CONFIG]);
	event = (struct event){
		.kind = kind_named(name),
		.known = FIELDS_FLOW | FIELDS_TASK | FIELD_CPU | FIELD_TIME | FIELD_PERIOD |
			 FIELDS_SYMBOLS | FIELDS_IPC | FIELD_RAW_SIZE | FIELDS_DLFILTER_ONLY,
		.ip = number[IP],
		.addr = number[ADDR],
		.flags = number[FLAGS],
		.pid = number[PID],
		.tid = number[TID],
		.cpu = number[CPU],
		.time = number[TIME],
		.period = number[PERIOD],
		.symbol = name_or_none(text[SYMBOL]),
		.offset = number[OFFSET],
		.target = name_or_none(text[TARGET]),
		.target_offset = number[TARGET_OFFSET],
		.insns = number[INSNS],
		.cycles = number[CYCLES],
		.raw_size = number[RAW_SIZE],
		.chain = words_of(text[CHAIN]),
		.branches = words_of(text[BRANCHES]),
		.code = name_or_none(text[CODE]),
	};
	if (event.cpu == UINT32_MAX)
		event.known &= ~(uint64_t)FIELD_CPU;
	if (event.kind == EVENT_SAMPLE)
		event.text = counter_name(counter_of_attr((uint32_t)number[TYPE], number[CONFIG],
							  (uint32_t)number[BP_TYPE]));
	read_raw(&event, name, number);
	events_add(events, &event);
	return true;
}

#define PREEMPT MAYBE("(?<preempt>\\bpreempt(?!\\w*[:=] *0))")
#define PEER MAYBE("\\b(?<side>next|prev)\\D*?(?<peerpid>-?\\d+)\\D+?(?<peertid>-?\\d+)")
#define DIRECTION ".*?\\b(?:IN|(?<out>OUT))\\b"

static bool read_switch(const GMatchInfo *match, GArray *events)
{
	struct event event = { .kind = EVENT_SWITCH, .known = FIELD_FLAGS | FIELD_LABEL };
	g_autofree char *peer =
		g_match_info_expand_references(match, "\\g<side> \\g<peerpid>/\\g<peertid>", NULL);

	match_origin(match, &event);
	event.label = match_text(match, "side") ? g_intern_string(peer) : NULL;
	event.flags = (match_text(match, "out") ? SWITCH_OUT : 0) |
		      (match_text(match, "preempt") ? SWITCH_PREEMPT : 0) |
		      (match_text(match, "wide") ? SWITCH_CPU_WIDE : 0);
	events_add(events, &event);
	return true;
}

/* Rows are many, so they are split by hand; only the lines between them meet a pattern. */
static void read_rows(char *text, GArray *events)
{
	static const struct line_form forms[] = {
		{ DOUBLED_SCRIPT_LINE },
		{ ORIGIN_PATTERN
		  ".*PERF_RECORD_SWITCH(?<wide>_CPU_WIDE)?\\b(?i)" PREEMPT PEER DIRECTION,
		  read_switch },
		{ DECODER_ERROR_PATTERN, read_decoder_error },
		{ 0 },
	};

	while (text && *text) {
		char *part = text;

		if (*text == '@') {
			if (!read_row(strsep(&text, "\n") + 1, events))
				events_add_text(events, EVENT_UNREADABLE,
						"a sample's row is damaged");
			continue;
		}
		text = strstr(text, "\n@");
		if (text)
			*text++ = '\0';
		lines_read(part, forms, SCRIPT_LINE, events);
	}
}

const struct perf_output script_rows = { read_rows, &switch_layout, "@" };
