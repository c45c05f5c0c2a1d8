/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "decoders/trace/aux_queue.h"

/*
 * What a trace alone can demand of a sample's time and thread. perf and the reference each estimate
 * times between packets, so a sample need only lie between the PSBs or timestamps around it. Where
 * switch records name the thread, it is demanded only if one thread had the CPU for all that time.
 */

/* What holds for a whole file. */
struct bounds_rules {
	const struct trace_input *input;
	bool times, threads; /* whether each is judged at all */
	bool by_switches;    /* the thread is told by time, and not by the buffer or the trace */
	bool by_own_time; /* and so a sample's own time tells it too, unless the kernel is traced */
	bool cycles_overshoot, begins_overshoot; /* perf may have such a defect */
};

/* @possible has the defects that perf may have. Under Z it is @timeless. */
struct bounds_rules bounds_rules_of(const struct trace_input *input, const struct trace_info *info,
				    const GPtrArray *possible, bool timeless);

/* How far one queue has come. Start with zeros. */
struct sample_bounds {
	uint64_t earliest, latest; /* a @latest of 0 is no bound */
	bool one_thread;

	uint64_t
		stamps[2]; /* the latest timestamp and the one before; or the PSBs on either side */
	uint64_t highest;  /* that perf's clock may have come to, which never goes back */
	bool has_flow;	   /* since the latest timestamp */

	uint32_t admitted; /* the thread that bounds_admit() has last found, and for which times */
	uint64_t since, until;
};

/* Whether the bounds change at @item. */
static inline bool item_moves_bounds(const struct trace_item *item)
{
	return item->kind == ITEM_PSB || item->kind == ITEM_TIMESTAMP;
}

/* Goes on through the first @count items of @span, of which only the first may move the bounds. */
void bounds_follow(struct sample_bounds *bounds, const struct bounds_rules *rules,
		   struct item_span span, size_t count);

/* Sets what is demanded of @sample, which one of those items has given. */
void bounds_apply(const struct sample_bounds *bounds, const struct bounds_rules *rules,
		  struct event *sample);

/* Whether perf may give a sample at @time to thread @tid. That time has bounds of its own. */
bool bounds_admit(struct sample_bounds *bounds, const struct bounds_rules *rules, uint32_t cpu,
		  uint32_t tid, uint64_t time);
