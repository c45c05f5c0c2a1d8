/* SPDX-License-Identifier: GPL-2.0-only */
#pragma once

#include "decoders/perf_data.h"
#include "src/model/event.h"

/* The fields of a sample, or of the sample id that ends each of the kernel's other records. */
struct perf_sample {
	const struct perf_event_attr *attr;
	struct event event;  /* only its fields are set, not its kind */
	uint64_t read_count; /* how many counters were read with it */
	struct cursor reads;
	struct cursor aux; /* the trace in it */
};

struct perf_read {
	uint64_t value, id;
};

/* A READ record gives its counters as a sample does. */
bool perf_sample_parse(const struct perf_data *data, const struct perf_record *record,
		       struct perf_sample *sample, GError **error);

/* Takes the next of the sample's @read_count counters. */
struct perf_read perf_sample_next_read(struct perf_sample *sample);
