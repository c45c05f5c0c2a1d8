// SPDX-License-Identifier: GPL-2.0-only
/* The packets of a trace, by the SDM's names and with the number that each carries. */
#include "src/base/each.h"
#include "src/model/pt.h"

#define TSC_BITS 56
#define CTC_BITS 16
#define CR3_DROPPED_BITS 5

static const char *const names[NOTE_SAMPLE + 1] = {
	[NOTE_PSB] = "PSB",	      [NOTE_PSBEND] = "PSBEND",
	[NOTE_TNT] = "TNT",	      [NOTE_TIP] = "TIP",
	[NOTE_PGE] = "TIP.PGE",	      [NOTE_PGD] = "TIP.PGD",
	[NOTE_FUP] = "FUP",	      [NOTE_MODE_EXEC] = "MODE.Exec",
	[NOTE_MODE_TSX] = "MODE.TSX", [NOTE_MNT] = "MNT",
	[NOTE_PIP] = "PIP",	      [NOTE_PTWRITE] = "PTWRITE",
	[NOTE_EXSTOP] = "EXSTOP",     [NOTE_CFE] = "CFE",
	[NOTE_EVD] = "EVD",	      [NOTE_MWAIT] = "MWAIT",
	[NOTE_PWRE] = "PWRE",	      [NOTE_PWRX] = "PWRX",
	[NOTE_TSC] = "TSC",	      [NOTE_TMA] = "TMA",
	[NOTE_MTC] = "MTC",	      [NOTE_CYC] = "CYC",
	[NOTE_CBR] = "CBR",	      [NOTE_OVF] = "OVF",
	[NOTE_STOP] = "TraceSTOP",
};

static uint64_t low_bits(uint64_t value, uint64_t count)
{
	return count < 64 ? value & ((1ULL << count) - 1) : value;
}

static uint64_t payload_of(const struct pt_note *note)
{
	switch (note->type) {
	case NOTE_TIP:
	case NOTE_PGE:
	case NOTE_PGD:
	case NOTE_FUP:
		return low_bits(note->value, 8 * (note->detail & ~(uint64_t)PT_ADDRESS_WHOLE));
	case NOTE_TSC:
		return low_bits(note->value, TSC_BITS);
	case NOTE_TMA:
		return low_bits(note->value, CTC_BITS);
	case NOTE_PIP:
		return note->value >> CR3_DROPPED_BITS;
	case NOTE_CFE:
		return note->value >> 8;
	case NOTE_PSB:
	case NOTE_MODE_EXEC:
	case NOTE_MODE_TSX:
		return 0;
	default:
		return note->value;
	}
}

void pt_expect_packets(const struct pt_trace *trace, GArray *events)
{
	uint64_t start = 0;

	array_for_each(const struct pt_note, note, trace->buffers[0].notes) {
		if (note->type == NOTE_CUT)
			start = note->position;
		if (names[note->type])
			events_add(events,
				   &(struct event){ EVENT_PACKET, FIELD_POSITION | FIELD_PAYLOAD,
						    g_intern_string(names[note->type]),
						    .position = note->position - start,
						    .payload = payload_of(note) });
	}
}
