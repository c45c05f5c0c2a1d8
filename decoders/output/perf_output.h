/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "src/model/event.h"

/*
 * Readers of what perf prints. Each appends events, and may write into @text. Those for
 * `perf script` make an error event of any line that they do not understand, so nothing that perf
 * says there goes unchecked.
 */
typedef void output_reader(char *text, GArray *events);

/* `perf script` with our dlfilter, and context switches printed with -F pid,tid and more. */
output_reader read_script_rows;

/* `perf script --ns` with SCRIPT_TEXT_FIELDS, and optionally cpu and time. */
output_reader read_script_text;
#define SCRIPT_TEXT_FIELDS "pid,tid,period,event,flags,ip,sym,symoff,addr,synth,ipc"

/* `perf script` with --call-trace, --call-ret-trace or -F +callindent. Only branches are kept. */
output_reader read_call_trace;

/* `perf script -D`: for each sample record its first counter, if any, and that counter's times. */
output_reader read_dumped_counters;

/* `perf script -D`: each packet of an Intel PT trace, but the padding. */
output_reader read_dumped_packets;

/* `perf report --header-only`: facts as sample_time_facts() words them. */
output_reader read_header_times;

/* `perf report --stdio -n --sort symbol`: a sample for each row, with its number in @count. */
output_reader read_report_rows;

/* `perf evlist -v`: appends a struct perf_event_attr, not an event, for each line. */
void read_evlist(const char *text, GArray *attrs);
