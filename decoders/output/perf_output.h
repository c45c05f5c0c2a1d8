/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "decoders/output/layout.h"
#include "src/model/event.h"

/* One kind of text that perf prints. */
struct perf_output {
	/*
	 * Appends its events, and may write into @text. A line that should hold one and cannot be
	 * read becomes an unreadable event, so nothing that perf says goes unchecked.
	 */
	void (*read)(char *text, GArray *events);
	const struct text_layout *layout;
	const char *frame; /* what it holds even where there is no event; may be NULL */
};

/* `perf script` with our dlfilter, and context switches printed with -F pid,tid and more. */
extern const struct perf_output script_rows;

/* `perf script --ns` with SCRIPT_TEXT_FIELDS, and optionally cpu and time. */
extern const struct perf_output script_text;
#define SCRIPT_TEXT_FIELDS "pid,tid,period,event,flags,ip,sym,symoff,addr,synth,ipc"

/* `perf script` with --call-trace, --call-ret-trace or -F +callindent. Power events are left out.
 */
extern const struct perf_output call_trace_text;
#define DSO_ARROW " => "

/* `perf script -D`: for each sample record its first counter, if any, and that counter's times. */
extern const struct perf_output dumped_counters;

/* `perf script -D`: each packet of an Intel PT trace, but the padding. */
extern const struct perf_output dumped_packets;

/* A packet's @code there: its bytes in @hex, without the zeros that may be padding. Interned. */
const char *dumped_bytes(const char *hex);

/* The same for ETMv4 and ETE. A packet has OpenCSD's name without its format, and any address. */
extern const struct perf_output dumped_etm_packets;

/* `perf report --header-only`: facts as sample_time_facts() words them. */
extern const struct perf_output header_times;

/* `perf report --stdio -n --sort symbol`: a sample for each row, with its number in @count. */
extern const struct perf_output report_rows;

/* `perf evlist -v`. It has no events; read_evlist() appends a struct perf_event_attr for each line.
 */
extern const struct perf_output event_list;
void read_evlist(const char *text, GArray *attrs);
