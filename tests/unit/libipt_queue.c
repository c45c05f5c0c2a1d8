// SPDX-License-Identifier: GPL-2.0-only
/* What libipt's versions tell differently: PSBs, and where to go on after a gap. */
#include <inttypes.h>

#include "decoders/trace/trace_file.h"
#include "tests/draft.h"
#include "tests/scratch.h"

/* The packets of the Intel SDM. An address is 0xHH0000LL, and only CODE as high byte has code. */
#define PSB 2, 0x82, 2, 0x82, 2, 0x82, 2, 0x82, 2, 0x82, 2, 0x82, 2, 0x82, 2, 0x82
#define PSBEND 2, 0x23
#define MODE 0x99, 1
#define PGE(high, low) MODE, 0x51, low, 0, 0, high
#define FUP(high, low) 0x5d, low, 0, 0, high
#define TIP(high, low) 0x4d, low, 0, 0, high
#define PGD 0x01

#define CODE 0x76
#define NO_CODE 0x40

/* A PSB+ while tracing is off, in both forms, and while it is on. */
#define BARE_PSB PSB, PSBEND
#define IDLE_PSB PSB, MODE, PSBEND
#define PSB_AT(high, low) PSB, MODE, FUP(high, low), PSBEND

#define assert_read(text, ...)                                                    \
	assert_string_equal(read_trace((const uint8_t[]){ __VA_ARGS__ },          \
				       sizeof((const uint8_t[]){ __VA_ARGS__ })), \
			    text)

/* Each even address of the code has `jmp *%rax`. */
static void write_recording(const uint8_t *trace, size_t size)
{
	uint64_t info[1 + PT_INFO_WORDS] = { AUXTRACE_INTEL_PT }, name = 0;
	g_autoptr(GByteArray) file = NULL;

	scratch_write("c", "\xff\xe0\xff\xe0\xff\xe0\xff\xe0");
	memcpy(&name, "/c", sizeof("/c"));
	start_draft(NULL);
	add_record(PERF_RECORD_AUXTRACE_INFO, 0, info, sizeof(info));
	add(MMAP, PERF_RECORD_MISC_USER, TID, CODE << 24, 0x1000, 0, name, TID, 0, 0);
	add_record(PERF_RECORD_AUXTRACE, 0,
		   &(struct perf_auxtrace){ size, .tid = (uint32_t)TID, .cpu = NO_CPU },
		   sizeof(struct perf_auxtrace));
	append(draft.records, trace, size);
	file = as_file();
	scratch_write_bytes("perf.data", file->data, file->len);
	drop_draft(NULL);
}

/* A word for each item: a PSB with its offset, a branch's low address bytes, or a gap. */
static const char *read_trace(const uint8_t *trace, size_t size)
{
	g_autoptr(GString) text = g_string_new(NULL);
	g_autoptr(TraceFile) file = NULL;
	struct aux_queue *queue;

	write_recording(trace, size);
	file = trace_file_open("perf.data", (struct code_paths){ "." }, NULL);
	assert_true(trace_file_rewind(file, &libipt_reader, false, NULL));
	queue = file->queues->pdata[0];
	for (const struct trace_item *item; (item = aux_queue_peek(queue).item);
	     aux_queue_pop(queue))
		if (item->kind == ITEM_PSB)
			g_string_append_printf(text, "psb@%" PRIu64 " ", item->position);
		else if (item->kind == ITEM_GAP)
			g_string_append(text, "gap ");
		else if (item->flags & (FLAG_TRACE_BEGIN | FLAG_TRACE_END))
			g_string_append(text, item->flags & FLAG_TRACE_BEGIN ? "begin " : "end ");
		else
			g_string_append_printf(text, "%d>%d ", (uint8_t)item->ip,
					       (uint8_t)item->addr);
	return g_intern_string(g_strchomp(text->str));
}

static void a_psb_neither_begins_nor_ends_the_trace(void **state)
{
	assert_read("psb@0 begin 0>2 psb@32 2>4 end psb@63 begin end", IDLE_PSB, PGE(CODE, 0),
		    TIP(CODE, 2), PSB_AT(CODE, 2), TIP(CODE, 4), PGD, IDLE_PSB, PGE(CODE, 6), PGD);
}

static void a_psb_without_a_mode_is_in_its_place(void **state)
{
	assert_read("psb@0 begin end psb@26 psb@44 begin end psb@70 psb@88 begin end", BARE_PSB,
		    PGE(CODE, 0), PGD, BARE_PSB, BARE_PSB, PGE(CODE, 2), PGD, BARE_PSB, IDLE_PSB,
		    PGE(CODE, 4), PGD);
}

static void after_a_gap_the_very_next_psb_is_taken(void **state)
{
	assert_read("psb@0 begin gap psb@27 2>4 psb@57 4>6 end", IDLE_PSB, PGE(NO_CODE, 0),
		    PSB_AT(CODE, 2), TIP(CODE, 4), PSB_AT(CODE, 4), TIP(CODE, 6), PGD);
	assert_read("psb@0 begin gap psb@26 psb@44 begin end", BARE_PSB, PGE(NO_CODE, 0), PGD,
		    BARE_PSB, BARE_PSB, PGE(CODE, 2), PGD);
}

static void after_a_gap_no_earlier_psb_is_taken(void **state)
{
	assert_read("psb@0 begin end psb@26 begin 2>4 psb@56 4>0 gap psb@87 begin end", BARE_PSB,
		    PGE(CODE, 0), PGD, BARE_PSB, PGE(CODE, 2), TIP(CODE, 4), PSB_AT(CODE, 4),
		    TIP(NO_CODE, 0), PGD, BARE_PSB, PGE(CODE, 6), PGD);
}

static void a_psb_in_missing_code_ends_no_gap(void **state)
{
	assert_read("psb@0 gap psb@31 begin end", PSB_AT(NO_CODE, 0), FUP(NO_CODE, 0), PGD,
		    IDLE_PSB, PGE(CODE, 0), PGD);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		scratch_test(a_psb_neither_begins_nor_ends_the_trace),
		scratch_test(a_psb_without_a_mode_is_in_its_place),
		scratch_test(after_a_gap_the_very_next_psb_is_taken),
		scratch_test(after_a_gap_no_earlier_psb_is_taken),
		scratch_test(a_psb_in_missing_code_ends_no_gap),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
