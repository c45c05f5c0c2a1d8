// SPDX-License-Identifier: GPL-2.0-only
/* Reads the text that `perf script` prints for a trace. */
#include <string.h>

#include "decoders/output/lines.h"
#include "decoders/output/perf_output.h"
#include "src/base/each.h"

#define COLUMNS_PER_DEPTH 4
#define ADDRESS_COLUMNS 16

#define HEAD "^ *" ORIGIN_PATTERN "(?<period>\\d+) +"
#define FLAG_WORD "(?:call|return|jcc|jmp|int|iret|syscall|sysret|async|hw|tr|strt|end|b[a-zA-Z]*)"
#define FLAG_WORDS "(?<flags>(?: +" FLAG_WORD "(?= ))*?) +"
#define SOURCE "(?<ip>[0-9a-f]+) (?:\\[unknown\\]|(?<symbol>\\S+)\\+0x(?<offset>[0-9a-f]+))"
#define TARGET \
	"(?<addr>[0-9a-f]+) (?:\\[unknown\\]|(?<target>\\S+)\\+0x(?<target_offset>[0-9a-f]+))"
#define IPC "(?:\\s+IPC: (?<ipc>\\d+\\.\\d\\d) \\((?<insns>\\d+)/(?<cycles>\\d+)\\))? *$"
#define CBR "cbr: +(?<ratio>\\d+) freq: +(?<mhz>\\d+) MHz \\( *(?<percent>\\d+)%\\) +"
#define PSB "psb offs: (?:0x)?(?<position>[0-9a-f]+) +"
#define DSO "\\([^\\t]*?\\)"

static uint64_t flags_named(const char *words)
{
	static const struct {
		const char *word;
		uint64_t flags;
	} meanings[] = {
		{ "call", FLAG_CALL },
		{ "return", FLAG_RETURN },
		{ "jcc", FLAG_CONDITIONAL },
		{ "jmp", 0 },
		{ "tr", 0 },
		{ "int", FLAG_CALL | FLAG_INTERRUPT },
		{ "hw", FLAG_ASYNC },
		{ "iret", FLAG_RETURN | FLAG_INTERRUPT },
		{ "sysret", FLAG_RETURN | FLAG_SYSCALL },
		{ "syscall", FLAG_CALL | FLAG_SYSCALL },
		{ "async", FLAG_ASYNC },
		{ "strt", FLAG_TRACE_BEGIN },
		{ "end", FLAG_TRACE_END },
	};
	g_auto(GStrv) list = g_strsplit(words ?: "", " ", -1);
	uint64_t flags = 0;

	list_for_each(word, list) {
		uint64_t meaning = **word ? UINT64_MAX : 0;

		table_for_each(entry, meanings)
			if (g_str_equal(*word, entry->word))
				meaning = FLAG_BRANCH | entry->flags;
		flags |= meaning;
	}
	return flags;
}

static struct event match_sample(const GMatchInfo *match, enum event_kind kind)
{
	struct event event = {
		.kind = kind,
		.known = FIELD_FLAGS | FIELD_SYMBOL | FIELD_TARGET | FIELDS_IPC,
		.flags = flags_named(match_text(match, "flags")),
		.symbol = match_text(match, "symbol"),
		.target = match_text(match, "target"),
	};

	match_origin(match, &event);
	match_field(match, "period", 10, &event, FIELD_PERIOD, &event.period);
	match_field(match, "ip", 16, &event, FIELD_IP, &event.ip);
	match_field(match, "offset", 16, &event, FIELD_OFFSET, &event.offset);
	match_field(match, "addr", 16, &event, FIELD_ADDR, &event.addr);
	match_field(match, "target_offset", 16, &event, FIELD_TARGET_OFFSET, &event.target_offset);
	match_field(match, "insns", 10, &event, FIELD_INSNS, &event.insns);
	match_field(match, "cycles", 10, &event, FIELD_CYCLES, &event.cycles);
	return event;
}

/* The quotient that perf prints must be that of the two counts beside it. */
static bool add_sample(const GMatchInfo *match, const struct event *event, GArray *events)
{
	uint64_t hundredths = event->cycles ? 100 * event->insns / event->cycles : 0;
	g_autofree char *ipc = g_strdup_printf("%u.%02u", (unsigned int)(hundredths / 100),
					       (unsigned int)(hundredths % 100));

	if (event->cycles && g_strcmp0(match_text(match, "ipc"), ipc))
		return false;
	events_add(events, event);
	return true;
}

static bool read_branch(const GMatchInfo *match, GArray *events)
{
	struct event event = match_sample(match, EVENT_BRANCH);

	return add_sample(match, &event, events);
}

static bool read_instruction(const GMatchInfo *match, GArray *events)
{
	struct event event = match_sample(match, EVENT_INSTRUCTION);

	return add_sample(match, &event, events);
}

static bool read_power(const GMatchInfo *match, GArray *events)
{
	struct event event =
		match_sample(match, match_text(match, "ratio") ? EVENT_CBR : EVENT_PSB);

	match_field(match, "ratio", 10, &event, FIELD_RATIO, &event.ratio);
	match_field(match, "mhz", 10, &event, FIELD_MHZ, &event.mhz);
	match_field(match, "percent", 10, &event, FIELD_PERCENT, &event.percent);
	match_field(match, "position", 16, &event, FIELD_POSITION, &event.position);
	return add_sample(match, &event, events);
}

void read_script_text(char *text, GArray *events)
{
	static const struct line_form forms[] = {
		{ HEAD "branches\\S*:" FLAG_WORDS SOURCE " => +" TARGET IPC, read_branch },
		{ HEAD "instructions\\S*:" FLAG_WORDS "(?<addr>[0-9a-f]+) +" SOURCE IPC,
		  read_instruction },
		{ HEAD "(?:cbr:.* " CBR "|psb:.* " PSB ")[0-9a-f]+ +" SOURCE IPC, read_power },
		DECODER_ERROR_FORM,
		{ 0 },
	};

	lines_read(text, forms, true, events);
}

/* A row without a function's name shows the address instead, right-aligned in its own columns. */
static bool read_row(const GMatchInfo *match, GArray *events)
{
	struct event event = match_sample(match, EVENT_BRANCH);
	const char *label = match_text(match, "label");
	size_t indent = strlen(match_text(match, "indent") ?: "");

	event.known |= FIELD_LABEL;
	if (label && !label[strspn(label, "0123456789abcdef")] &&
	    indent + strlen(label) >= ADDRESS_COLUMNS &&
	    (g_ascii_isdigit(*label) || strlen(label) >= 8))
		indent -= ADDRESS_COLUMNS - strlen(label);
	else
		event.label = label;
	if (label) {
		event.known |= FIELD_DEPTH;
		event.depth = indent / COLUMNS_PER_DEPTH;
	}
	events_add(events, &event);
	return !label || indent % COLUMNS_PER_DEPTH == 0;
}

static bool pass_over(const GMatchInfo *match, GArray *events)
{
	return true;
}

void read_call_trace(char *text, GArray *events)
{
	static const struct line_form forms[] = {
		{ "^ *\\S+ +" ORIGIN_PATTERN "(?<flags>(?:" FLAG_WORD " +)*)" DSO
		  "\\t(?<indent> *)(?<label>\\S*) *$",
		  read_row },
		{ "^ *\\S+ +" ORIGIN_PATTERN
		  "\\d+ +branches\\S*: (?<indent> *)(?:(?<label>\\S+) +)?" SOURCE " " DSO
		  "(?: => +" TARGET " " DSO ")?$",
		  read_row },
		DECODER_ERROR_FORM,
		{ "^ *\\S+ +" ORIGIN_PATTERN "(?:\\d+ +)?(?:" FLAG_WORD
		  " +)*(?:cbr|psb|psb offs|mwait|hints|pwre|hw|exstop|IP|pwrx|deepest cstate): ",
		  pass_over },
		{ 0 },
	};

	lines_read(text, forms, true, events);
}
